package ledger

import (
	"cmp"
	"math"
	"time"

	"familiar/model"
)

// Record stores judged calls, oldest first.
func (b *Batch) Record(calls []model.Activity) {
	if len(calls) > 0 {
		b.add(func(c *commit) { c.insertCalls(calls) })
	}
}

func (t *transaction) insertCalls(calls []model.Activity) {
	var seq int64
	t.row(`SELECT coalesce(max(seq), 0) FROM calls`)(&seq)
	tally := newCallTally(t)
	for _, call := range calls {
		seq++
		files := ""
		if len(call.Files) > 0 {
			files = t.json(call.Files)
		}
		t.exec(`INSERT INTO calls (seq, at, session, cwd, tool, kind, text, files, effect, layer, rule, item)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			seq, call.At.UnixNano(), tally.add(seq, call), call.Cwd, call.Tool, string(call.Kind), call.Text,
			files, string(call.Effect), string(call.Layer), call.Rule, call.Item)
	}
	tally.store()
}

// CallFilter picks calls. Zero values mean no filter.
type CallFilter struct {
	// Session is the ID of a CallSession.
	Session int64
	// Stopped leaves out the calls that were allowed. With a Session, it does not even read them.
	Stopped bool
	Period
	// Before and After are the Seq of calls, themselves left out.
	Before      int64
	After       int64
	Limit       int
	OldestFirst bool
}

// Calls returns the calls that pass the filter, newest first unless it says otherwise.
// A page takes the same time however many calls there are.
func (l *Ledger) Calls(f CallFilter) ([]model.RecordedCall, error) {
	var calls []model.RecordedCall
	err := l.read(func(t *transaction) {
		var call model.RecordedCall
		var at int64
		var files []byte
		into := []any{
			&call.Seq, &at, &call.Harness, &call.Session, &call.Cwd, &call.Tool, &call.Kind,
			&call.Text, &files, &call.Effect, &call.Layer, &call.Rule, &call.Item,
		}
		_ = t.selectCalls(f).each(into, func() (err error) {
			call.At = timeOf(at)
			call.Files = nil
			if len(files) > 0 {
				call.Files, err = decode[[]string](files)
			}
			calls = append(calls, call)
			return err
		})
	})
	return calls, err
}

func (t *transaction) selectCalls(f CallFilter) cursor {
	first := f.After + 1
	last := cmp.Or(f.Before, math.MaxInt64) - 1
	var where conditions
	if f.Period != (Period{}) {
		// The counts know where the period lies among the calls, which spares those an index of times.
		from, to := f.quarters()
		t.row(`SELECT max(?, coalesce(min(first_seq), 1)), min(?, coalesce(max(last_seq), 0))
			FROM call_counts WHERE quarter >= ? AND quarter < ?`, first, last, from, to)(&first, &last)
		where.add("at / ? BETWEEN ? AND ?", int64(quarterHour), from, to-1)
	}
	where.add("seq BETWEEN ? AND ?", first, last)
	if f.Stopped {
		where.add("effect <> 'allow'")
	}
	index := "NOT INDEXED"
	if f.Session != 0 {
		where.add("session = ?", f.Session)
		index = "INDEXED BY calls_session"
		if f.Stopped {
			index = "INDEXED BY calls_stopped"
		}
	}
	return t.query(`SELECT seq, at, harness, name, calls.cwd, tool, kind, text, files, effect, layer, rule, item
		FROM calls `+index+` CROSS JOIN call_sessions ON call_sessions.id = session
		WHERE `+where.sql()+orderBySeq(f.OldestFirst, f.Limit), where.args...)
}

// Activity returns the latest judged calls, newest first.
func (l *Ledger) Activity(limit int) ([]model.Activity, error) {
	calls, err := l.Calls(CallFilter{Limit: limit})
	latest := make([]model.Activity, len(calls))
	for i, call := range calls {
		latest[i] = call.Activity
	}
	return latest, err
}

// PruneActivity drops the calls of the quarter hours that ended by a time. Events are never pruned.
func (b *Batch) PruneActivity(before time.Time) {
	quarter := quarterOf(before)
	b.add(func(c *commit) {
		var last int64
		c.row(`SELECT coalesce(max(last_seq), 0) FROM call_counts WHERE quarter < ?`, quarter)(&last)
		if last == 0 {
			return
		}
		c.exec(`DELETE FROM calls WHERE seq <= ? AND at < ?`, last, quarter*int64(quarterHour))
		c.exec(`DELETE FROM call_counts WHERE quarter < ?`, quarter)
		c.exec(`DELETE FROM call_files WHERE quarter < ?`, quarter)
		c.exec(`DELETE FROM call_sessions WHERE NOT EXISTS (SELECT 1 FROM calls WHERE session = call_sessions.id)`)
	})
}

func timeOf(nanoseconds int64) time.Time { return time.Unix(0, nanoseconds).UTC() }

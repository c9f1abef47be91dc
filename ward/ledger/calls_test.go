package ledger

import (
	"errors"
	"fmt"
	"reflect"
	"testing"
	"time"

	"familiar/model"
)

func judged(session string, at time.Time, text string, effect model.Effect, files ...string) model.Activity {
	return model.Activity{
		At: at, Harness: "claude", Session: session, Cwd: "/src/" + session, Tool: "Bash", Kind: model.ToolOther,
		Text: text, Files: files, Effect: effect,
	}
}

func (r *rig) texts(f CallFilter) (texts []string) {
	r.t.Helper()
	calls, err := r.Calls(f)
	r.ok(err)
	for _, call := range calls {
		texts = append(texts, call.Text)
	}
	return texts
}

// twoDays records calls around a midnight in Kathmandu, which is at a quarter past the hour in UTC.
func twoDays(t *testing.T) (r *rig, second Period) {
	r = newRig(t)
	midnight := time.Date(2026, 3, 5, 0, 0, 0, 0, time.FixedZone("", 5*3600+45*60)).UTC()
	for _, call := range []model.Activity{
		judged("a", midnight.Add(-time.Hour), "1", model.Allow, "old.go"),
		judged("b", midnight, "2", model.Deny, "refused.go"),
		judged("a", midnight.Add(-time.Nanosecond), "3", model.Ask), // the clock was set back
		judged("a", midnight.Add(time.Minute), "4", model.Allow, "y.go", "x.go"),
		judged("a", midnight.Add(2*time.Minute), "5", model.Ask),
		judged("a", midnight.Add(time.Hour), "6", model.Allow, "x.go"),
	} {
		r.commit(func(b *Batch) { b.Record([]model.Activity{call}) })
	}
	return r, Period{From: midnight, To: midnight.Add(24 * time.Hour)}
}

func TestCallsPageBySessionAndByDay(t *testing.T) {
	r, day := twoDays(t)
	named, err := r.SessionsNamed("a", 2)
	r.ok(err)
	a := named[0].ID
	for want, filter := range map[string]CallFilter{
		"[6 5 4 3 2 1]": {},
		"[6 5]":         {Limit: 2},
		"[4 3]":         {Before: 5, Limit: 2},
		"[3 4]":         {Session: a, After: 1, Limit: 2, OldestFirst: true},
		"[6 5 4 2]":     {Period: day},
		"[3 1]":         {Period: Period{To: day.From}},
		"[5 4]":         {Period: day, Session: a, Before: 6},
		"[5 3]":         {Session: a, Stopped: true},
		"[5 2]":         {Period: day, Stopped: true},
		"[]":            {Period: Period{From: day.To}},
	} {
		equal(t, fmt.Sprintf("%+v", filter), fmt.Sprint(r.texts(filter)), want)
	}
	before, after, err := r.CallsAround(day)
	r.ok(err)
	equal(t, "around", []time.Time{before, after}, []time.Time{day.From.Add(-quarterHour), {}})
}

func TestADaysSessionsAreCounted(t *testing.T) {
	r, day := twoDays(t)
	r.sql(`DELETE FROM calls`) // the counts need none of them
	sessions, err := r.CallSessions(day)
	r.ok(err)
	later := day.From.Add(time.Hour)
	equal(t, "sessions", sessions, []CallSession{
		{
			ID: 2, Harness: "claude", Name: "b", Cwd: "/src/b", First: day.From, Last: day.From,
			Calls: 1, Stops: 1, Quarters: []model.Quarter{{Start: day.From, Calls: 1}},
		},
		{
			ID: 1, Harness: "claude", Name: "a", Cwd: "/src/a", First: day.From.Add(time.Minute), Last: later,
			Calls: 3, Stops: 1, Files: []string{"x.go", "y.go"},
			Quarters: []model.Quarter{{Start: day.From, Calls: 2}, {Start: later, Calls: 1}},
		},
	})
}

func TestPruningDropsOldCallsWithTheirCounts(t *testing.T) {
	r, day := twoDays(t)
	r.commit(func(b *Batch) { b.PruneActivity(day.From) })
	equal(t, "calls", fmt.Sprint(r.texts(CallFilter{})), "[6 5 4 2]")
	r.commit(func(b *Batch) { b.PruneActivity(day.To) })
	for _, table := range []string{"calls", "call_counts", "call_files", "call_sessions"} {
		equal(t, table, r.count(table), 0)
	}
}

// fill sets every field that can be reached to a value of its own.
func fill(v reflect.Value, n *int) {
	*n++
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), n)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), n)
	case reflect.Map:
		value := reflect.New(v.Type().Elem()).Elem()
		fill(value, n)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf("key"), value)
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[time.Time]() {
			v.Set(reflect.ValueOf(noon().Add(time.Duration(*n))))
			return
		}
		for _, field := range v.Fields() {
			fill(field, n)
		}
	case reflect.String:
		v.SetString(fmt.Sprint("p-", *n))
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(*n).Convert(v.Type()))
	}
}

func filled[T any]() (value T) {
	fill(reflect.ValueOf(&value).Elem(), new(int))
	return value
}

// This fails when a record gains a field that its row lacks.
func TestEveryFieldIsStored(t *testing.T) {
	r := newRig(t)
	item := filled[Item]()
	// Only a running enforcer knows whether an agent waits.
	item.Stopped = nil
	item.Gone = false
	details := filled[Details]()
	call := filled[model.Activity]()
	r.commit(func(b *Batch) {
		b.Put(item)
		b.Append(&Entry{Details: details})
		b.Record([]model.Activity{call})
	})
	gotItem, _, itemErr := r.Item(item.ID)
	gotEntry, entryErr := r.Event("e-1")
	gotCalls, callErr := r.Activity(1)
	r.ok(errors.Join(itemErr, entryErr, callErr))
	for _, pair := range [][2]any{{gotItem, item}, {gotEntry.Details, details}, {gotCalls[0], call}} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("stored  %+v\nand got %+v", pair[1], pair[0])
		}
	}
}

// BenchmarkRecord times one call in a batch of 1,000, about what a busy enforcer gathers.
func BenchmarkRecord(b *testing.B) {
	r := newRig(b)
	calls := make([]model.Activity, 1000)
	for i := range calls {
		calls[i] = judged("s", noon(), "go test ./...", model.Allow)
	}
	for b.Loop() {
		r.commit(func(batch *Batch) { batch.Record(calls) })
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(calls)), "ns/call")
}

// BenchmarkCalls reads from the middle of a year of calls. The largest ledger takes 1 GB and a minute to make.
func BenchmarkCalls(b *testing.B) {
	for _, total := range []int{100_000, 10_000_000} {
		b.Run(fmt.Sprint(total), func(b *testing.B) {
			const sessions = 5000
			r := newRig(b)
			apart := 365 * 24 * time.Hour / time.Duration(total)
			r.sql(`INSERT INTO call_sessions
				WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?)
				SELECT i, i, 'claude', '/src' FROM n`, sessions)
			r.sql(`INSERT INTO calls WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ?1)
				SELECT i + 1, ?2 + i * ?3, 1 + i * ?4 / ?1,
					'/src', 'Bash', 'shell', 'go test ./...', '', 'allow', '', '', ''
				FROM n`, total, noon().UnixNano(), int64(apart), sessions)
			r.sql(`INSERT INTO call_counts SELECT at / ?1, session, count(*), 0, min(at), max(at), min(seq), max(seq)
				FROM calls GROUP BY session, at / ?1`, int64(quarterHour))
			day := Period{From: noon().AddDate(0, 6, 0), To: noon().AddDate(0, 6, 1)}
			for name, filter := range map[string]CallFilter{"session": {Session: sessions / 2}, "day": {Period: day}} {
				filter.Limit = 20
				b.Run(name, func(b *testing.B) {
					for b.Loop() {
						equal(b, "calls", len(r.texts(filter)), 20)
					}
				})
			}
			b.Run("sessions", func(b *testing.B) {
				for b.Loop() {
					found, err := r.CallSessions(day)
					equal(b, "found", len(found) > 0 && err == nil, true)
				}
			})
		})
	}
}

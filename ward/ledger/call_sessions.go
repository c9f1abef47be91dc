package ledger

import (
	"database/sql"
	"math"
	"slices"
	"time"
	"unicode"

	"familiar/model"
)

// quarterHour is the unit in which calls are counted. Every time zone's midnight falls between two.
const quarterHour = 15 * time.Minute

func quarterOf(at time.Time) int64 { return at.UnixNano() / int64(quarterHour) }

// Period is the time from From up to To, widened to whole quarter hours. A zero end is open.
type Period struct {
	From time.Time
	To   time.Time
}

func (p Period) quarters() (from, to int64) {
	to = math.MaxInt64
	if !p.From.IsZero() {
		from = quarterOf(p.From)
	}
	if !p.To.IsZero() {
		to = quarterOf(p.To.Add(quarterHour - 1))
	}
	return from, to
}

// CallSession is what one session of an agent did in a period.
type CallSession struct {
	ID      int64
	Harness string
	// Name is the harness's id for the session.
	Name  string
	Cwd   string
	First time.Time
	Last  time.Time
	Calls int
	// Stops counts the calls that were not allowed.
	Stops int
	// Files are those that its allowed calls changed, sorted.
	Files []string
	// Quarters are the quarter hours in which it made calls, oldest first.
	Quarters []model.Quarter
}

// CallSessions returns the sessions that made calls in a period, by their first. It reads no call.
func (l *Ledger) CallSessions(p Period) ([]CallSession, error) {
	var sessions []CallSession
	err := l.read(func(t *transaction) {
		from, to := p.quarters()
		place := map[int64]int{}
		var row CallSession
		var quarter, first, last int64
		into := []any{&row.ID, &row.Harness, &row.Name, &row.Cwd, &quarter, &row.Calls, &row.Stops, &first, &last}
		counts := t.query(`SELECT id, harness, name, cwd, quarter, calls, stops, first_at, last_at
			FROM call_counts CROSS JOIN call_sessions ON id = session
			WHERE quarter >= ? AND quarter < ? ORDER BY quarter, first_at`, from, to)
		_ = counts.each(into, func() error {
			if _, seen := place[row.ID]; !seen {
				place[row.ID] = len(sessions)
				sessions = append(sessions, CallSession{
					ID: row.ID, Harness: row.Harness, Name: row.Name, Cwd: row.Cwd, First: timeOf(first),
				})
			}
			s := &sessions[place[row.ID]]
			s.Last = timeOf(last)
			s.Calls += row.Calls
			s.Stops += row.Stops
			start := timeOf(quarter * int64(quarterHour))
			s.Quarters = append(s.Quarters, model.Quarter{Start: start, Calls: row.Calls})
			return nil
		})
		var path string
		files := t.query(`SELECT DISTINCT session, path FROM call_files
			WHERE quarter >= ? AND quarter < ? ORDER BY path`, from, to)
		_ = files.each([]any{&row.ID, &path}, func() error {
			if i, seen := place[row.ID]; seen {
				sessions[i].Files = append(sessions[i].Files, path)
			}
			return nil
		})
	})
	return sessions, err
}

// NamedSession is the ID of a CallSession, and the harness's.
type NamedSession struct {
	ID   int64
	Name string
}

// SessionsNamed returns the first few sessions whose names start with a text: by name, and then newest first.
func (l *Ledger) SessionsNamed(prefix string, limit int) ([]NamedSession, error) {
	var found []NamedSession
	err := l.read(func(t *transaction) {
		var row NamedSession
		named := t.query(`SELECT id, name FROM call_sessions WHERE name >= ? AND name < ?
			ORDER BY name, id DESC LIMIT ?`, prefix, prefix+string(unicode.MaxRune), limit)
		_ = named.each([]any{&row.ID, &row.Name}, func() error {
			found = append(found, row)
			return nil
		})
	})
	return found, err
}

// CallsAround returns a moment in the last quarter hour with calls before a period, and in the first after it.
// Each is zero if there is none.
func (l *Ledger) CallsAround(p Period) (before, after time.Time, err error) {
	from, to := p.quarters()
	err = l.read(func(t *transaction) {
		nearest := func(statement string, quarter int64) time.Time {
			var found sql.NullInt64
			if t.row(statement, quarter)(&found); !found.Valid {
				return time.Time{}
			}
			return timeOf(found.Int64 * int64(quarterHour))
		}
		before = nearest(`SELECT max(quarter) FROM call_counts WHERE quarter < ?`, from)
		after = nearest(`SELECT min(quarter) FROM call_counts WHERE quarter >= ?`, to)
	})
	return before, after, err
}

// callTally sums up calls as they are inserted, so that each session's counts are written once.
type callTally struct {
	*transaction
	sessions map[sessionName]int64
	counts   map[sessionQuarter]*callCount
}

type sessionName struct {
	harness string
	name    string
}

type sessionQuarter struct {
	session int64
	quarter int64
}

// callCount is a row of call_counts, with its files.
type callCount struct {
	calls    int
	stops    int
	firstAt  int64
	lastAt   int64
	firstSeq int64
	lastSeq  int64
	files    []string
}

func newCallTally(t *transaction) *callTally {
	return &callTally{transaction: t, sessions: map[sessionName]int64{}, counts: map[sessionQuarter]*callCount{}}
}

// add counts a call, and returns the id of its session.
func (t *callTally) add(seq int64, call model.Activity) int64 {
	key := sessionQuarter{session: t.sessionOf(call), quarter: quarterOf(call.At)}
	at := call.At.UnixNano()
	count := t.counts[key]
	if count == nil {
		count = &callCount{firstAt: at, firstSeq: seq}
		t.counts[key] = count
	}
	count.calls++
	count.firstAt = min(count.firstAt, at)
	count.lastAt = max(count.lastAt, at)
	count.lastSeq = seq
	if call.Effect == model.Allow {
		count.files = append(count.files, call.Files...)
	} else {
		count.stops++
	}
	return key.session
}

func (t *callTally) sessionOf(call model.Activity) int64 {
	name := sessionName{harness: call.Harness, name: call.Session}
	id, known := t.sessions[name]
	if !known {
		t.row(`INSERT INTO call_sessions (name, harness, cwd) VALUES (?, ?, ?)
			ON CONFLICT DO UPDATE SET cwd = iif(cwd = '', excluded.cwd, cwd) RETURNING id`,
			call.Session, call.Harness, call.Cwd)(&id)
		t.sessions[name] = id
	}
	return id
}

func (t *callTally) store() {
	for key, count := range t.counts {
		t.exec(`INSERT INTO call_counts (quarter, session, calls, stops, first_at, last_at, first_seq, last_seq)
			VALUES (?, ?, ?, ?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET calls = calls + excluded.calls, stops = stops + excluded.stops,
				first_at = min(first_at, excluded.first_at), last_at = max(last_at, excluded.last_at),
				last_seq = excluded.last_seq`,
			key.quarter, key.session, count.calls, count.stops,
			count.firstAt, count.lastAt, count.firstSeq, count.lastSeq)
		slices.Sort(count.files)
		for _, path := range slices.Compact(count.files) {
			t.exec(`INSERT OR IGNORE INTO call_files (quarter, session, path) VALUES (?, ?, ?)`, key.quarter,
				key.session, path)
		}
	}
}

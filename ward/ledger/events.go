package ledger

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"familiar/model"
)

// head is the hash of the last event, so that a shortened chain shows.
const head Setting[string] = "head"

// Entry is an event with the content that sits apart from the chain.
type Entry struct {
	model.Event
	Details   Details
	Forgotten bool
	// first is the event that With will name, once that has its id.
	first *Entry
}

// Details is what a promotion came from, and what else an undo needs.
type Details struct {
	Sources []model.Citation
	// Skipped lists the sources that were marked skipped before, for undo.
	Skipped []string
	// Marked lists the cards and entries that the event marked, and that undo makes new again.
	Marked []string
	// Links has the target, before and after, of each symlink that was made or removed.
	Links map[string]model.Step
	// Modes has the permissions of each removed file that had unusual ones.
	Modes map[string]fs.FileMode
}

// EventID returns the id of the event at this place in the chain.
func EventID(seq int64) string { return "e-" + strconv.FormatInt(seq, 10) }

// Seq returns the number in an event's or item's id, or zero if it has none.
func Seq(id string) int64 {
	seq, _ := strconv.ParseInt(id[strings.IndexByte(id, '-')+1:], 10, 64)
	return seq
}

// Reversible reports whether undo has anything to do for this event.
func Reversible(e model.Event) bool {
	switch e.Kind {
	case model.KindFirstSight, model.KindUndo, model.KindForget, model.KindLoss:
		return false
	case model.KindHold:
		return e.Decision == "released"
	case model.KindDrift:
		if len(e.Versions) == 0 { // only a symlink came or went
			return false
		}
	}
	return e.Type != model.ProposalSubmitted && e.Type != model.ProposalRejected
}

// Append adds an event to the chain, and moves the committed versions as it says.
// Commit fills in its id and hashes.
func (b *Batch) Append(e *Entry) {
	b.entries = append(b.entries, e)
	b.add(func(c *commit) { c.appendEvent(e) })
}

func (t *transaction) appendEvent(e *Entry) {
	var seq int64
	t.row(`SELECT seq, hash FROM events ORDER BY seq DESC LIMIT 1`)(&seq, &e.PrevHash)
	seq++
	e.ID = EventID(seq)
	if e.first != nil {
		e.With = e.first.ID
	}
	chained := e.Event
	chained.Hash = ""
	chained.Label = ""
	text := t.json(chained)
	e.Hash = Hash([]byte(text))
	personCanUndo := e.Authorization != "" && Reversible(e.Event)
	t.exec(`INSERT INTO events (seq, type, kind, files, undoes, persons, record, hash)
		VALUES (?, ?, ?, ?, nullif(?, 0), ?, ?, ?)`,
		seq, string(e.Type), string(e.Kind), fileIndex(e.Files), Seq(e.Undoes), personCanUndo, text, e.Hash)
	if details := t.json(detailsRowOf(e.Details)); e.Label != "" || details != "{}" {
		t.exec(`INSERT INTO contents (seq, label, details) VALUES (?, ?, ?)`, seq, e.Label, details)
	}
	head.store(t, e.Hash)
	for _, v := range e.Versions {
		switch {
		case !v.Committed.Changed():
		case v.Committed.After == "":
			t.exec(`DELETE FROM committed WHERE path = ?`, v.Path)
		default:
			t.exec(`INSERT OR REPLACE INTO committed (path, hash) VALUES (?, ?)`, v.Path, v.Committed.After)
		}
	}
}

// Join makes one step of the events in the batch.
func (b *Batch) Join() {
	for i := 1; i < len(b.entries); i++ {
		b.entries[i].first = b.entries[0]
	}
}

// Step returns the events of the step that this one belongs to, oldest first.
func (l *Ledger) Step(e Entry) ([]Entry, error) {
	first := cmp.Or(e.With, e.ID)
	var step []Entry
	over := errors.New("the step is over")
	err := l.walk("seq >= ? ORDER BY seq", []any{Seq(first)}, func(next Entry) error {
		if cmp.Or(next.With, next.ID) != first {
			return over
		}
		step = append(step, next)
		return nil
	})
	if errors.Is(err, over) {
		err = nil
	}
	return step, err
}

func fileIndex(files []string) string { return strings.ToLower(strings.Join(files, "\n")) }

// Filter picks events. Zero values mean no filter.
type Filter struct {
	// Before and After are event ids, themselves left out.
	Before string
	After  string
	// Kind is a model.Kind or a model.EventType.
	Kind string
	// File is part of a path, in any letter case.
	File        string
	Limit       int
	OldestFirst bool
}

// Walk visits the events that pass the filter, newest first unless it says otherwise.
func (l *Ledger) Walk(f Filter, visit func(Entry) error) error {
	var where conditions
	where.add("seq > ?", Seq(f.After))
	if f.Before != "" {
		where.add("seq < ?", Seq(f.Before))
	}
	if slices.Contains(model.EventTypes(), model.EventType(f.Kind)) {
		where.add("type = ?", f.Kind)
	} else if f.Kind != "" {
		where.add("kind = ?", f.Kind)
	}
	if f.File != "" {
		where.add("instr(files, ?)", strings.ToLower(f.File))
	}
	return l.walk(where.sql()+orderBySeq(f.OldestFirst, f.Limit), where.args, visit)
}

func (l *Ledger) walk(where string, args []any, visit func(Entry) error) error {
	var text, details []byte
	var hash, label string
	var forgotten bool
	rows := l.query(`SELECT record, hash, coalesce(label, ''), coalesce(details, '{}'), coalesce(forgotten, 0)
		FROM events LEFT JOIN contents USING (seq) WHERE `+where, args...)
	return rows.each([]any{&text, &hash, &label, &details, &forgotten}, func() error {
		event, eventErr := decode[model.Event](text)
		row, rowErr := decode[detailsRow](details)
		if err := cmp.Or(eventErr, rowErr); err != nil {
			return err
		}
		event.Hash = hash
		event.Label = label
		return visit(Entry{Event: event, Details: row.details(), Forgotten: forgotten})
	})
}

func (l *Ledger) first(where string, args ...any) (Entry, error) {
	var found Entry
	err := l.walk(where+" LIMIT 1", args, func(e Entry) error {
		found = e
		return nil
	})
	if err == nil && found.ID == "" {
		err = ErrNotFound
	}
	return found, err
}

// Event returns the event with this id; "e-12" may be written "12".
func (l *Ledger) Event(id string) (Entry, error) {
	seq := Seq(id)
	if id = strings.ToLower(id); id != EventID(seq) && "e-"+id != EventID(seq) {
		return Entry{}, ErrNotFound
	}
	return l.first("seq = ?", seq)
}

// UndoOf returns the event that undid the one with this id.
func (l *Ledger) UndoOf(id string) (Entry, error) { return l.first("undoes = ?", Seq(id)) }

// LastToUndo returns the person's latest reversible event that is not yet undone.
func (l *Ledger) LastToUndo() (Entry, error) {
	return l.first(`persons AND NOT EXISTS (SELECT 1 FROM events AS later WHERE later.undoes = events.seq)
		ORDER BY seq DESC`)
}

// Authority returns what a promotion attests to: the latest ward, or else the first sight of the workspace.
func (l *Ledger) Authority() (Entry, error) {
	e, err := l.first("type = ? ORDER BY seq DESC", string(model.WardUpdated))
	if errors.Is(err, ErrNotFound) {
		return l.first("seq = 1")
	}
	return e, err
}

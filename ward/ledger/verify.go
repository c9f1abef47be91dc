package ledger

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"familiar/model"
)

// Fault is the first event that fails verification.
type Fault struct {
	Event   string
	Problem string
}

func (f *Fault) Error() string { return f.Event + ": " + f.Problem }

// Check is a further test of an event, given the committed hashes after it.
type Check func(e model.Event, committed map[string]string) error

// Verify recomputes the chain and the hash of every stored version, resolves
// attestations and replays the committed versions. It returns how many events
// passed, and a *Fault if one did not.
func (l *Ledger) Verify(check Check) (int, error) {
	end, err := l.ending()
	if err != nil {
		return 0, err
	}
	v := verifier{ledger: l, check: check, committed: map[string]string{}, sound: map[string]bool{"": true}}
	var text []byte
	var hash string
	rows := l.query(`SELECT record, hash FROM events WHERE seq <= ? ORDER BY seq`, end.seq)
	err = rows.each([]any{&text, &hash}, func() error {
		if err := v.next(text, hash); err != nil {
			return &Fault{Event: v.nextID(), Problem: model.Explain(causeOf(err)).Message}
		}
		return nil
	})
	count := len(v.types)
	switch {
	case err != nil:
		return count, err
	case v.last != end.head:
		return count, &Fault{Event: v.nextID(), Problem: "it is missing: the chain ends early"}
	}
	for _, path := range slices.Concat(slices.Sorted(maps.Keys(v.committed)), slices.Sorted(maps.Keys(end.committed))) {
		if v.committed[path] != end.committed[path] {
			problem := "the committed version of " + path + " is not the one that the events leave"
			return count, &Fault{Event: EventID(int64(count)), Problem: problem}
		}
	}
	return count, nil
}

// ending is the state that the chain must lead to, read at one moment.
type ending struct {
	seq       int64
	head      string
	committed map[string]string
}

func (l *Ledger) ending() (end ending, err error) {
	err = l.read(func(t *transaction) {
		t.row(`SELECT coalesce(max(seq), 0) FROM events`)(&end.seq)
		end.head, _, _ = record[string](t.query(`SELECT value FROM settings WHERE key = ?`, string(head)))
		end.committed, _ = committedIn(t.query(selectCommitted))
	})
	return end, err
}

// verifier replays the chain.
type verifier struct {
	ledger *Ledger
	check  Check
	// last is the hash of the latest event that passed, and types has the type of each.
	last      string
	types     []model.EventType
	committed map[string]string
	// sound has the versions that were found whole, or erased by a forget.
	sound map[string]bool
}

func (v *verifier) nextID() string { return EventID(int64(len(v.types) + 1)) }

func (v *verifier) next(text []byte, hash string) error {
	var e model.Event
	switch {
	case Hash(text) != hash || json.Unmarshal(text, &e) != nil:
		return errors.New("its record does not match its hash")
	case e.ID != v.nextID():
		return fmt.Errorf("it is missing: %s stands in its place", e.ID)
	case e.PrevHash != v.last:
		return errors.New("it does not follow from the event before it")
	}
	if err := v.versions(e); err != nil {
		return err
	}
	for _, version := range e.Versions {
		if step := version.Committed; step.Changed() {
			if v.committed[version.Path] != step.Before {
				return fmt.Errorf("it starts from a version of %s that was not the committed one", version.Path)
			}
			v.committed[version.Path] = step.After
		}
	}
	if e.Type == model.MemoryAdmitted && !v.resolves(e.SourceAttestation) {
		return fmt.Errorf("its attestation %q names no earlier ward or authorised write", e.SourceAttestation)
	}
	if err := v.check(e, v.committed); err != nil {
		return err
	}
	v.last = hash
	v.types = append(v.types, e.Type)
	return nil
}

// versions checks the content that an event names. Only what it merely offered may have been let go.
func (v *verifier) versions(e model.Event) error {
	offered, needed := usesOf(e)
	for _, hash := range offered {
		if err := v.version(hash); err != nil && !errors.Is(err, ErrSuperseded) {
			return err
		}
	}
	for _, hash := range needed {
		err := v.version(hash)
		if errors.Is(err, ErrSuperseded) {
			return fmt.Errorf("stored version %.12s is missing", hash)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (v *verifier) version(hash string) error {
	if v.sound[hash] {
		return nil
	}
	err := v.ledger.read(func(t *transaction) {
		remains := t.remains(hash)
		if remains.Superseded {
			t.ok(ErrSuperseded)
		} else if left := t.chainOf(remains.Hash); len(left) > 0 {
			t.copyVersion(io.Discard, left)
		}
	})
	v.sound[hash] = err == nil
	return err
}

func (v *verifier) resolves(attestation string) bool {
	name, id, _ := strings.Cut(attestation, ":")
	seq := Seq(id)
	eventType := model.EventType(name)
	return seq >= 1 && seq <= int64(len(v.types)) && v.types[seq-1] == eventType &&
		(eventType == model.WardUpdated || eventType == model.PrincipalWrite)
}

// Hashes lists the stored content that an event refers to. Some may be empty.
func Hashes(e model.Event) []string {
	hashes := []string{e.EntryHash, e.DiffHash}
	for _, v := range e.Versions {
		for _, step := range steps(v) {
			hashes = append(hashes, step.Before, step.After)
		}
	}
	return hashes
}

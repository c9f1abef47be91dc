package ledger

import (
	"cmp"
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
	v := verifier{check: check, committed: map[string]string{}, sound: map[string]bool{"": true}}
	err := l.read(func(t *transaction) {
		v.ledger = t
		var text []byte
		var hash string
		events := t.query(`SELECT record, hash FROM events ORDER BY seq`)
		err := events.each([]any{&text, &hash}, func() error {
			if err := v.next(text, hash); err != nil {
				return &Fault{Event: v.nextID(), Problem: model.Explain(causeOf(err)).Message}
			}
			return nil
		})
		if err == nil {
			err = v.ending()
		}
		t.err = err
	})
	return len(v.types), err
}

// verifier replays the chain.
type verifier struct {
	ledger *transaction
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
	t := v.ledger
	offered, needed := usesOf(e)
	for i, hash := range slices.Concat(offered, needed) {
		if v.sound[hash] {
			continue
		}
		left := t.chainOf(hash)
		if len(left) == 0 {
			remains := t.remains(hash)
			isNeeded := i >= len(offered)
			if remains.Superseded && isNeeded {
				return fmt.Errorf("stored version %.12s is missing", hash)
			}
			if remains.Superseded {
				continue
			}
			left = t.chainOf(remains.Hash)
		}
		if len(left) > 0 {
			t.copyVersion(io.Discard, left)
		}
		v.sound[hash] = true
	}
	return t.err
}

// ending checks that the chain has led to what the ledger takes for its present state.
func (v *verifier) ending() error {
	last, _, lastErr := record[string](v.ledger.query(`SELECT value FROM settings WHERE key = ?`, string(head)))
	committed, committedErr := committedIn(v.ledger.query(selectCommitted))
	if err := cmp.Or(lastErr, committedErr); err != nil {
		return err
	}
	if v.last != last {
		return &Fault{Event: v.nextID(), Problem: "it is missing: the chain ends early"}
	}
	for _, path := range slices.Concat(slices.Sorted(maps.Keys(v.committed)), slices.Sorted(maps.Keys(committed))) {
		if v.committed[path] != committed[path] {
			problem := "the committed version of " + path + " is not the one that the events leave"
			return &Fault{Event: EventID(int64(len(v.types))), Problem: problem}
		}
	}
	return nil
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

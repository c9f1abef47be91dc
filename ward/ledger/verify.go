package ledger

import (
	"database/sql"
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
	err = l.each(`SELECT record, hash FROM events WHERE seq <= ? ORDER BY seq`, []any{end.Seq}, []any{&text, &hash}, func() error {
		if err := v.next(text, hash); err != nil {
			return &Fault{EventID(int64(len(v.types) + 1)), firstLine(err)}
		}
		return nil
	})
	count := len(v.types)
	switch {
	case err != nil:
		return count, err
	case v.last != end.Head:
		return count, &Fault{EventID(int64(count + 1)), "it is missing: the chain ends early"}
	}
	for _, path := range slices.Concat(slices.Sorted(maps.Keys(v.committed)), slices.Sorted(maps.Keys(end.Committed))) {
		if v.committed[path] != end.Committed[path] {
			return count, &Fault{EventID(int64(count)), "the committed version of " + path + " is not the one that the events leave"}
		}
	}
	return count, nil
}

// ending is the state that the chain must lead to, read at one moment.
type ending struct {
	Seq       int64
	Head      string
	Committed map[string]string
}

func (l *Ledger) ending() (ending, error) {
	end, _, err := record[ending](l, `SELECT json_object(
		'Seq', (SELECT max(seq) FROM events),
		'Head', json((SELECT value FROM settings WHERE key = :head)),
		'Committed', json((SELECT json_group_object(path, hash) FROM committed)))`, sql.Named("head", string(head)))
	return end, err
}

type verifier struct {
	ledger    *Ledger
	check     Check
	last      string
	types     []model.EventType
	committed map[string]string
	sound     map[string]bool
}

func (v *verifier) next(text []byte, hash string) error {
	var e model.Event
	switch {
	case Hash(text) != hash || json.Unmarshal(text, &e) != nil:
		return errors.New("its record does not match its hash")
	case e.ID != EventID(int64(len(v.types)+1)):
		return fmt.Errorf("it is missing: %s stands in its place", e.ID)
	case e.PrevHash != v.last:
		return errors.New("it does not follow from the event before it")
	}
	for _, hash := range Hashes(e) {
		if v.sound[hash] {
			continue
		}
		remains, err := v.ledger.Remains(hash)
		if err == nil && !remains.Whole {
			err = v.ledger.Copy(io.Discard, remains.Hash)
		}
		if err != nil {
			return err
		}
		v.sound[hash] = true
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
		hashes = append(hashes, v.Disk.Before, v.Disk.After, v.Committed.Before, v.Committed.After, v.Offered.Before, v.Offered.After)
	}
	return hashes
}

func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

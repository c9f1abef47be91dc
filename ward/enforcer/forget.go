package enforcer

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"unicode"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// forget erases an event's stored content. The lines that it added or removed
// go from every stored version of its files, unless a file or a waiting item still has them.
func (e *enforcer) forget(_ peer, ref wire.Ref) (wire.Receipt, error) {
	receipt, err := e.act(func(t *txn) (wire.Receipt, error) {
		target, err := e.event(ref.ID)
		if err != nil {
			return wire.Receipt{}, err
		}
		entry := &ledger.Entry{Event: model.Event{
			Type: model.PrincipalWrite, Kind: model.KindForget, Forgets: target.ID, Files: target.Files,
			Summary: "Erased the stored content of " + target.ID,
		}}
		t.byPerson(entry)
		t.Forget(target.ID)
		lastInjection.Set(&t.Batch, wire.Injection{})
		versions, err := t.forgetItem(target)
		if err != nil {
			return wire.Receipt{}, err
		}
		steps := map[string][]model.Step{}
		for _, v := range slices.Concat(target.Versions, versions) {
			steps[v.Path] = append(steps[v.Path], v.Disk, v.Committed, v.Offered)
		}
		var remaining []string
		for _, path := range slices.Sorted(maps.Keys(steps)) {
			remains, err := t.scrubFile(path, steps[path], entry)
			if err != nil {
				return wire.Receipt{}, err
			}
			if remains {
				remaining = append(remaining, path)
			}
		}
		receipt := wire.Receipt{Message: entry.Summary}
		if len(remaining) > 0 {
			receipt.Message += "; what is still in " + listFiles(remaining) + ", or waits to be, is kept"
		}
		if slices.ContainsFunc(*e.live.Load(), func(item ledger.Item) bool { return item.ID == target.Item }) {
			receipt.Message += "; " + target.Item + " keeps its text while it is open, so forget again once it has ended"
		}
		return receipt, nil
	})
	if err == nil {
		err = e.ledger.Shred()
	}
	return receipt, err
}

// forgetItem erases the words of an event's item, once it is decided, and returns the versions of all its revisions.
func (t *txn) forgetItem(target ledger.Entry) ([]model.Version, error) {
	item, found, err := t.e.ledger.Item(target.Item)
	if !found || item.Live() {
		return nil, err
	}
	item.Title, item.Why, item.Call, item.Evidence, item.Hold = "Forgotten", "", "", nil, nil
	t.Put(item)
	versions := item.Versions
	err = t.e.ledger.Walk(ledger.Filter{Kind: string(item.Kind)}, func(other ledger.Entry) error {
		if other.Item == item.ID {
			t.Forget(other.ID)
			versions = append(versions, other.Versions...)
		}
		return nil
	})
	return versions, err
}

// scrubFile erases the lines that these steps changed. remains means that some are still needed.
func (t *txn) scrubFile(path string, steps []model.Step, by *ledger.Entry) (remains bool, err error) {
	doomed := lineSet{}
	for _, hashes := range steps {
		before, after, err := t.e.storedStep(path, hashes)
		if err != nil {
			return false, err
		}
		s := step{before.text, after.text}
		doomed.addDifference(s.before, s.after)
		doomed.addDifference(s.after, s.before)
	}
	needed, err := t.neededVersions(path)
	if err != nil {
		return false, err
	}
	all := len(doomed)
	for _, content := range needed {
		for line := range bytes.Lines(content) {
			delete(doomed, lineKey(line))
		}
	}
	if len(doomed) == 0 {
		return all > 0, nil
	}
	words := doomed.masked()
	scrubbed := map[string]bool{}
	return len(doomed) < all, t.e.ledger.Walk(ledger.Filter{File: model.MaskSecrets(path)}, func(entry ledger.Entry) error {
		entry.Versions = slices.DeleteFunc(entry.Versions, func(other model.Version) bool { return other.Path != path })
		entry.DiffHash = ""
		for _, hash := range ledger.Hashes(entry.Event) {
			if !scrubbed[hash] {
				t.Scrub(hash, t.inUse, doomed.scrub, by)
			}
			scrubbed[hash] = true
		}
		promoted, err := t.e.storedVersion(path, entry.EntryHash)
		added := promoted.text
		label := strings.TrimSuffix(entry.Label, "…")
		if !bytes.Equal(added, doomed.scrub(added)) || entry.Item == "" && label != "" && strings.Contains(words, label) {
			t.Unlabel(entry.ID)
		}
		return err
	})
}

// neededVersions returns the versions of a file that must stay whole.
func (t *txn) neededVersions(path string) ([][]byte, error) {
	committed, err := t.content(t.policy.committed[path])
	needed := [][]byte{committed}
	for _, item := range t.e.waiting() {
		for _, v := range item.Versions {
			if v.Path == path && err == nil {
				var s step
				s, err = t.e.stepOf(v.Offered)
				needed = append(needed, s.before, s.after)
			}
		}
	}
	return needed, err
}

// inUse reports whether some other file has the very same content, committed or waiting.
func (t *txn) inUse(hash string) bool {
	for _, committed := range t.policy.committed {
		if committed == hash {
			return true
		}
	}
	return slices.ContainsFunc(t.e.waiting(), func(item ledger.Item) bool {
		return slices.Contains(ledger.Hashes(model.Event{Versions: item.Versions}), hash)
	})
}

// lineSet holds lines without their indentation and line ends.
type lineSet map[string]bool

func lineKey(line []byte) string {
	return string(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))))
}

// addDifference adds the lines with words that only the first text has.
func (s lineSet) addDifference(text, other []byte) {
	shared := lineSet{}
	for line := range bytes.Lines(other) {
		shared[lineKey(line)] = true
	}
	for line := range bytes.Lines(text) {
		if key := lineKey(line); !shared[key] && strings.ContainsFunc(key, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			s[key] = true
		}
	}
}

func (s lineSet) scrub(content []byte) []byte {
	left := []byte{}
	for line := range bytes.Lines(content) {
		if !s[lineKey(line)] {
			left = append(left, line...)
		}
	}
	return left
}

func (s lineSet) masked() string {
	var text strings.Builder
	for line := range s {
		text.WriteString(model.MaskSecrets(line) + "\n")
	}
	return text.String()
}

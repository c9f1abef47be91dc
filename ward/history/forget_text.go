package history

import (
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/model/words"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// eventText is what an event is about, and so all that forget may take from any other event.
//
// In each file that is the lines that it added, or if it added none, those that it removed. The lines
// that an overwrite displaced are not its text, unless they are secrets and it brought none of its own.
// Nor is anything that the file still has.
type eventText struct {
	// lines has, for each file, whether each line goes from the other events.
	lines map[string]map[string]bool
	// binaries has the same for versions of binary files, by hash.
	binaries map[string]bool
	// secrets are the values in those lines. They are followed into other lines and other files.
	secrets []string
	// shown is the lines in order, masked.
	shown []string
}

// changedLine is a line that only one side of a change has.
type changedLine struct {
	key, shown string
	// values are the secrets in it that can be recognised elsewhere.
	values []string
}

func (l changedLine) isSecret() bool { return l.shown != l.key }

// linesOnlyIn returns the lines of a version that another lacks.
func (f *forgetting) linesOnlyIn(version, other []byte) []changedLine {
	shared := lineSet{}.add(other)
	text := model.UnixLines(model.Legible(version))
	// A heading can make a line a secret, so the version is masked whole.
	masked := strings.Split(f.masker.Mask(text), "\n")
	values := redact.Learnable(text, f.masker.Find(text))
	var lines []changedLine
	end := 0
	for i, line := range strings.Split(text, "\n") {
		end += len(line) + 1
		changed := changedLine{key: lineKey(line), shown: lineKey(masked[i])}
		for ; len(values) > 0 && values[0].Start < end; values = values[1:] {
			changed.values = append(changed.values, text[values[0].Start:values[0].End])
		}
		if changed.key != "" && !shared[changed.key] {
			lines = append(lines, changed)
		}
	}
	return lines
}

// readText adds the text of the steps that the forgotten events took in one file.
func (f *forgetting) readText(path string, steps []model.Step) error {
	var added, removed []changedLine
	for _, s := range steps {
		before, after, err := f.StoredStep(path, s)
		if err != nil {
			return err
		}
		if brought := after; f.Matching == "" {
			if s.After == "" {
				brought = before
			}
			if brought.Binary {
				f.text.binaries[brought.Hash] = f.Everywhere
			}
		}
		added = append(added, f.linesOnlyIn(after.Text, before.Text)...)
		removed = append(removed, f.linesOnlyIn(before.Text, after.Text)...)
	}
	present, err := f.presentLines(path)
	if err != nil {
		return err
	}
	chosen := map[string]bool{}
	for _, line := range f.choose(added, removed, present) {
		if _, seen := chosen[line.key]; seen {
			continue
		}
		if present[line.key] {
			f.inFiles[path] = true
			continue
		}
		chosen[line.key] = f.Everywhere || line.isSecret() || f.target.Kind == model.KindPrune
		f.text.shown = append(f.text.shown, line.shown)
		f.text.secrets = append(f.text.secrets, line.values...)
	}
	f.text.lines[path] = chosen
	return nil
}

// choose picks the event's text from the lines that it changed in a file.
func (f *forgetting) choose(added, removed []changedLine, present lineSet) []changedLine {
	if f.Matching != "" {
		return slices.DeleteFunc(slices.Concat(added, removed), func(line changedLine) bool {
			return !strings.Contains(strings.ToLower(line.key), strings.ToLower(f.Matching))
		})
	}
	switch {
	case len(added) == 0 || f.target.Kind == model.KindPrune:
		return removed
	case slices.ContainsFunc(added, func(line changedLine) bool { return line.isSecret() && !present[line.key] }):
		return added
	}
	return append(added, slices.DeleteFunc(removed, func(line changedLine) bool { return !line.isSecret() })...)
}

// has reports whether a line of a file is the event's text, and whether it goes from the other events.
func (t *eventText) has(path, key string) (held, goes bool) {
	if t.holdsSecret(key) {
		return true, true
	}
	goes, held = t.lines[path][key]
	return held, goes
}

func (t *eventText) holdsSecret(text string) bool {
	return slices.ContainsFunc(t.secrets, func(secret string) bool { return strings.Contains(text, secret) })
}

// sample is the start of the text, for the person to recognise it by.
func (t *eventText) sample() []string {
	const sampleLines = 5
	sample := []string{}
	for _, line := range t.shown[:min(len(t.shown), sampleLines)] {
		sample = append(sample, words.Shorten(line, store.MaxLabel))
	}
	return sample
}

// holding is how much of the text a version or an event has.
type holding struct{ erased, kept wire.Amount }

func (h *holding) amount(goes bool) *wire.Amount {
	if goes {
		return &h.erased
	}
	return &h.kept
}

// combine merges two holdings, count by count.
func (h holding) combine(other holding, merge func(a, b int) int) holding {
	both := func(a, b wire.Amount) wire.Amount {
		return wire.Amount{Lines: merge(a.Lines, b.Lines), Binaries: merge(a.Binaries, b.Binaries)}
	}
	return holding{both(h.erased, other.erased), both(h.kept, other.kept)}
}

package briefing

import (
	"slices"
	"strings"

	"familiar/model/redact"
	"familiar/model/words"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// part is one piece of what a session is told.
type part struct {
	title, text string
	// source is where to read what is cut. A part with none is short, and is never cut.
	source string
	// share, if set, is the most that it takes before the parts after it have had their turn.
	share int
	// isMemory marks the part that has a budget, and that a second hook can carry.
	isMemory bool
}

func (p part) heading() string { return "\n\n=== " + p.title + " ===\n" }

func (p part) pointer() string {
	if p.source == "" {
		return p.text
	}
	return "[Cut to fit. The rest is in " + p.source + "]"
}

// fitted is a part, as far as there is room for it.
type fitted struct {
	part
	// length is that of the whole text, and kept the lines of it that are shown.
	length int
	kept   string
}

func (f fitted) shown() string {
	if f.kept == f.text {
		return f.text
	}
	return f.kept + f.pointer()
}

// grow shows as much as fits in a number of units, and returns how many more that takes than before.
func (f *fitted) grow(units int) int {
	before := words.Units(f.shown())
	if units = max(units, before); words.Units(f.text) <= units {
		f.kept = f.text
	} else {
		f.kept = leadingLines(f.text, units-words.Units(f.pointer()))
	}
	return words.Units(f.shown()) - before
}

// Text is a context that keeps to a limit.
type Text []fitted

// fit shares a limit in UTF-16 units among parts. Each has room for a pointer to its source at least.
// Then later parts give way to earlier ones, and what is left goes to those that a share held back.
func fit(masker redact.Masker, parts []part, limit int) Text {
	var all Text
	room := limit
	for _, p := range parts {
		if p.text = strings.TrimSpace(p.text); p.text == "" {
			continue
		}
		f := fitted{part: p, length: words.Units(p.text)}
		f.text = masker.Mask(p.text[:min(len(p.text), 4*limit+store.LongestSecret)])
		f.grow(0)
		room -= words.Units(f.heading() + f.shown())
		all = append(all, f)
	}
	for _, byShare := range []bool{true, false} {
		for i := range all {
			units := words.Units(all[i].shown()) + room
			if byShare && all[i].share > 0 {
				units = min(units, all[i].share)
			}
			room -= all[i].grow(units)
		}
	}
	return all
}

// fitAnswers fits the parts into one answer or, with apart, memory into a second one of the same limit.
func fitAnswers(masker redact.Masker, parts []part, limit int, apart bool) (rest, memory Text) {
	at := slices.IndexFunc(parts, func(p part) bool { return p.isMemory })
	if !apart || at < 0 {
		return fit(masker, parts, limit), nil
	}
	return fit(masker, slices.Concat(parts[:at], parts[at+1:]), limit), fit(masker, parts[at:at+1], limit)
}

func (t Text) String() string {
	var text strings.Builder
	for _, f := range t {
		text.WriteString(f.heading() + f.shown())
	}
	return strings.TrimSpace(text.String())
}

// Cuts lists the parts that do not arrive whole.
func (t Text) Cuts() []wire.Cut {
	var cuts []wire.Cut
	for _, f := range t {
		if f.kept != f.text {
			cuts = append(cuts, wire.Cut{Part: f.title, Kept: min(words.Units(f.kept), f.length-1), Length: f.length})
		}
	}
	return cuts
}

// roomIn returns what the other parts leave of a limit for memory.
func roomIn(parts []part, limit int, apart bool) int {
	at := slices.IndexFunc(parts, func(p part) bool { return p.isMemory })
	room := limit - words.Units(parts[at].heading())
	if apart {
		return room
	}
	for _, p := range parts[:at] {
		length := words.Units(strings.TrimSpace(p.text))
		if p.share > 0 {
			length = min(length, p.share)
		}
		if length > 0 {
			room -= words.Units(p.heading()) + length
		}
	}
	// An empty one counts too: the logs change all day, and a budget should not.
	for _, p := range parts[at+1:] {
		room -= words.Units(p.heading() + p.pointer())
	}
	return room
}

func leadingLines(text string, units int) string {
	end := 0
	for line := range strings.Lines(text) {
		if units -= words.Units(line); units < 0 {
			break
		}
		end += len(line)
	}
	return text[:end]
}

package drafter

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"familiar/memory"
	"familiar/model/words"
)

//go:embed prompt.txt
var prompt string

// The most bytes of each part of a request. A real week and memory come to about a third of their sum.
const (
	weekBytes  = 140 << 10
	notesBytes = 128 << 10
	laterBytes = 40 << 10
	knownBytes = 32 << 10
)

// The most letters of one entry.
const (
	noteLetters    = 2000
	entryLetters   = 1200
	laterLetters   = 320
	knownLetters   = 220
	headingLetters = 160
)

// mostRequests is how many requests a week is split into.
const mostRequests = 4

const (
	weekTitle = "WEEK: the logs to digest, oldest first"
	reminder  = "\nThe data has ended. Now reply with the JSON object alone: at most 15 changes, " +
		"the most important first, each with the ids of its sources.\n"
)

// line is an entry as a drafter sees it: masked, and on one line, so that it cannot pose as another.
type line struct {
	entry         *memory.Entry
	heading, text string
}

func (l line) size() int { return len(l.entry.ID) + len(l.text) + len("[] \n") }

// Requests returns the text for a drafter: one request, or a few if the week is large.
// Each has the memory, and the first has the later lines.
func (m Material) Requests() []string {
	notes := section("MEMORY: the memory file", take(m.lines(m.Notes, noteLetters), notesBytes), true)
	known := section("ALREADY SAID: excerpts of the identity and topic files, which need no note",
		inOrder(m.linesUpTo(m.knownByRelevance(), knownLetters, knownBytes)), false)
	later := section("OTHER LOG LINES: from other weeks, only for judging whether a note is outdated",
		inOrder(m.linesUpTo(m.Later, laterLetters, laterBytes)), true)
	parts := m.weekParts()
	requests := make([]string, len(parts))
	for i, part := range parts {
		title := weekTitle
		if len(parts) > 1 {
			title += fmt.Sprintf(" (part %d of %d; the others are read apart)", i+1, len(parts))
		}
		requests[i] = prompt + "\n<data>\n" + notes + known + later + section(title, part, true) + "</data>\n" + reminder
		later = ""
	}
	return requests
}

// weekParts thins the week until it fits: repeats go, then the ends of long entries, then the oldest.
func (m Material) weekParts() [][]line {
	week := inOrder(m.lines(m.Week, entryLetters))
	slices.Reverse(week)
	seen := map[[2]string]bool{}
	week = slices.DeleteFunc(week, func(l line) bool {
		key := [2]string{l.heading, l.text}
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
	for letters := entryLetters / 2; letters >= entryLetters/4 && len(take(week, weekBytes)) < len(week); letters /= 2 {
		for i, l := range week {
			// What the person said is what is most often worth keeping.
			if !strings.EqualFold(l.entry.Speaker, "user") {
				week[i].text = cut(l.text, letters)
			}
		}
	}
	var parts [][]line
	for len(parts) == 0 || len(week) > 0 && len(parts) < mostRequests {
		part := take(week, weekBytes)
		week = week[len(part):]
		slices.Reverse(part)
		parts = append(parts, part)
	}
	slices.Reverse(parts)
	return parts
}

func (m Material) lines(entries []memory.Entry, letters int) []line {
	lines := make([]line, len(entries))
	for i := range entries {
		lines[i] = m.line(&entries[i], letters)
	}
	return lines
}

// linesUpTo masks no more entries than can be shown.
func (m Material) linesUpTo(entries []memory.Entry, letters, bytes int) []line {
	var lines []line
	for i := 0; i < len(entries) && bytes > 0; i++ {
		l := m.line(&entries[i], letters)
		bytes -= l.size() + len(l.heading)
		lines = append(lines, l)
	}
	return lines
}

func (m Material) line(e *memory.Entry, letters int) line {
	// Masking comes first, since half a secret would not be recognised.
	clean := func(text string, letters int) string {
		text = m.Masker.SafeLine(words.OneLine(m.Masker.Mask(text)))
		return inert(cut(text, letters))
	}
	text := e.Masked()
	if e.Speaker != "" {
		text = e.Speaker + ": " + text
	}
	place := e.File
	if e.Day != "" && !strings.Contains(e.File, e.Day) {
		place += " " + e.Day
	}
	if e.Heading != "" {
		place += ", under: " + e.Heading
	}
	return line{entry: e, heading: clean(place, headingLetters), text: clean(text, letters)}
}

// inert keeps a text from closing the data, and from naming a file with @, which some agent programs attach.
func inert(text string) string {
	return strings.NewReplacer("</", "<\\/", "@", fullWidthAt).Replace(text)
}

const fullWidthAt = "＠"

// take returns the first lines that fit in so many bytes.
func take(lines []line, bytes int) []line {
	for i, l := range lines {
		if i == 0 || l.heading != lines[i-1].heading {
			bytes -= len(l.heading) + len("## \n")
		}
		if bytes -= l.size(); bytes < 0 {
			return lines[:i]
		}
	}
	return lines
}

func inOrder(lines []line) []line {
	slices.SortStableFunc(lines, func(a, b line) int {
		return cmp.Or(cmp.Compare(a.entry.Day, b.entry.Day), cmp.Compare(a.entry.File, b.entry.File),
			cmp.Compare(a.entry.Line, b.entry.Line))
	})
	return lines
}

func section(title string, lines []line, withIDs bool) string {
	var b strings.Builder
	fmt.Fprintf(&b, "\n# %s\n", title)
	for i, l := range lines {
		if i == 0 || l.heading != lines[i-1].heading {
			fmt.Fprintf(&b, "## %s\n", l.heading)
		}
		if withIDs {
			fmt.Fprintf(&b, "[%s] %s\n", l.entry.ID, l.text)
		} else {
			fmt.Fprintf(&b, "- %s\n", l.text)
		}
	}
	return b.String()
}

package defaults

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"familiar/model/words"
)

//go:embed groups/*.rules
var files embed.FS

// Line is one built-in question.
type Line struct {
	// Name is "group/line". People keep it in their policies, so it never changes.
	Name string
	// Reason says in a sentence what such a call does.
	Reason string
	// Match are the patterns that ask, and Unless the exceptions to them.
	Match, Unless []string
	// Asks are calls that this line must ask about, and Passes near misses that nothing may stop.
	Asks, Passes []string
	// Denies stands in place of Asks in a line that refuses.
	Denies []string
	// WhenShown is set if the line leaves alone a secret that is used without being shown.
	WhenShown bool
	// WhenUnlisted is set if it is only for programs and tools that no other line is about.
	WhenUnlisted bool
}

// Refuses reports whether the line denies a call outright. Nothing lifts such a line.
func (l *Line) Refuses() bool { return len(l.Denies) > 0 }

// Group is the name of the line's group.
func (l *Line) Group() string { return path.Dir(l.Name) }

// IsNamedBy reports whether an entry of the policy is the line's name, or "group/*".
func (l *Line) IsNamedBy(entry string) bool {
	group, whole := strings.CutSuffix(entry, "/*")
	return strings.EqualFold(entry, l.Name) || whole && strings.EqualFold(group, l.Group())
}

// Lines returns every line, in the order in which they are cited. They are not to be changed.
func Lines() []Line { return lines() }

// Has reports whether an entry of the policy names a line or a group.
func Has(entry string) bool {
	return slices.ContainsFunc(Lines(), func(l Line) bool { return l.IsNamedBy(entry) })
}

// IsMisspelt reports whether an entry of the policy looks like the name of a line, and is none.
func IsMisspelt(entry string) bool {
	group, _, _ := strings.Cut(entry, "/")
	return group != entry && !strings.Contains(entry, " ") && Has(group+"/*") && !Has(entry)
}

var lines = sync.OnceValue(func() []Line {
	// The files are part of the program, so reading them cannot fail.
	names, _ := fs.Glob(files, "groups/*.rules")
	var all []Line
	for _, name := range names {
		text, _ := files.ReadFile(name)
		all = append(all, parse(strings.TrimSuffix(path.Base(name), ".rules"), string(text))...)
	}
	return all
})

// parse reads one group's file. It panics at a mistake, which any test of the judge then shows.
func parse(group, text string) []Line {
	// The first stands for the group, whose exceptions each line inherits.
	read := []Line{{}}
	var lists []string
	for row := range strings.SplitSeq(strings.ReplaceAll(text, "\n\t", "\r"), "\n") {
		key, value, _ := strings.Cut(strings.ReplaceAll(row, "\r", "\n"), " ")
		value = strings.TrimSpace(value)
		line := &read[len(read)-1]
		switch key {
		case "", "#":
		case "list":
			name, members, _ := strings.Cut(value, " ")
			members = strings.ReplaceAll(words.OneLine(members), ", ", ",")
			lists = append(lists, "<"+name+">", "{"+members+"}")
		case "line":
			read = append(read, Line{Name: group + "/" + value, Unless: slices.Clone(read[0].Unless)})
		case "reason":
			line.Reason = value
		case "match":
			line.Match = append(line.Match, withLists(value, lists))
		case "unless":
			line.Unless = append(line.Unless, withLists(value, lists))
		case "asks":
			line.Asks = append(line.Asks, value)
		case "denies":
			line.Denies = append(line.Denies, value)
		case "when":
			line.WhenShown = line.WhenShown || value == "shown"
			line.WhenUnlisted = line.WhenUnlisted || value == "unlisted"
		case "passes":
			line.Passes = append(line.Passes, value)
		default:
			panic(fmt.Sprintf("%s.rules: %q begins with no known key", group, row))
		}
	}
	return read[1:]
}

// withLists writes out each <list> in a pattern. Lists holds each name, then what it stands for.
func withLists(pattern string, lists []string) string {
	for pair := range slices.Chunk(lists, 2) {
		pattern = strings.ReplaceAll(pattern, pair[0], pair[1])
	}
	return pattern
}

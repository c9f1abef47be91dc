package ward

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"

	"familiar/model"
)

// The contract's Markdown checks are those of its validator, which is JavaScript:
// one trimmed line at a time, with that language's white space and string length.

func isSpace(r rune) bool { return r == '\ufeff' || (unicode.IsSpace(r) && r != '\u0085') }

func trimSpace(text string) string { return strings.TrimFunc(text, isSpace) }

func textLength(text string) (units int) {
	for _, r := range trimSpace(text) {
		units += utf16.RuneLen(r)
	}
	return units
}

func lineRegexp(pattern string) *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(pattern, `\s`, `[\s\v\pZ\x{FEFF}]`))
}

// requirement is something that one line of a file must have.
type requirement struct {
	field        string
	line         *regexp.Regexp
	message, fix string
}

type proseRules struct {
	name           *regexp.Regexp
	soul, identity []requirement
}

var prose = sync.OnceValue(func() proseRules {
	name := lineRegexp(`(?i)^(##?)\s+I am\s+(.+)`)
	return proseRules{name, []requirement{
		{"name", name, "the familiar does not name itself", "add the heading `## I am NAME`"},
		{"purpose", lineRegexp(`(?i)my purpose is|^##\s*Purpose`), "no purpose is stated", "add a sentence that starts `My purpose is`"},
		{"core_work", lineRegexp(`(?i)^##\s*Core Work`), "the core work is not described", "add a `## Core Work` section"},
		{"what_i_am_not", lineRegexp(`(?i)^##\s*What I Am Not`), "nothing says what the familiar is not for", "add a `## What I Am Not` section"},
		{"boundaries", lineRegexp(`(?i)^##\s*(My\s*)?Bounds?arie`), "no boundaries are stated", "add a `## My Boundaries` section"},
	}, []requirement{
		{
			"name", lineRegexp(`^#\s+(?i:IDENTITY\.md)\s*[-–].|^\*\*Name:\*\*.`), "the name is not where the contract looks for it",
			"make the title `# IDENTITY.md - NAME`, with a hyphen; a bulleted `- **Name:**` does not count",
		},
		{"creature", lineRegexp(`(?i)\*\*Creature:\*\*`), "nothing says what kind of creature it is", "add a line `- **Creature:** …`"},
		{"purpose", lineRegexp(`(?i)^##\s*Purpose|I help|my purpose|I assist`), "no purpose is stated", "add a `## Purpose` section"},
	}}
})

func checkProse(file string, content []byte, least int, requirements []requirement) []model.Problem {
	if content == nil {
		return []model.Problem{missingFile(file)}
	}
	text := model.Text(content)
	if textLength(text) < least {
		fixes := make([]string, len(requirements))
		for i, r := range requirements {
			fixes[i], _, _ = strings.Cut(r.fix, ";")
		}
		return []model.Problem{{File: file, Line: 1, Field: "content", Message: "there is almost nothing in it", Fix: strings.Join(fixes, "; ")}}
	}
	var problems []model.Problem
next:
	for _, r := range requirements {
		for line := range strings.Lines(text) {
			if r.line.MatchString(trimSpace(line)) {
				continue next
			}
		}
		problems = append(problems, model.Problem{File: file, Field: r.field, Message: r.message, Fix: r.fix})
	}
	return problems
}

func missingFile(file string) model.Problem {
	return model.Problem{File: file, Field: "file", Message: "the file is missing", Fix: "`familiar init` adds it"}
}

// SoulName returns the name that the contract reads in SOUL.md, and its line: that of
// the last `## I am`, or else of the first `# I am`.
func SoulName(soul []byte) (name string, at int) {
	number := 0
	for line := range strings.Lines(model.Text(soul)) {
		number++
		if match := prose().name.FindStringSubmatch(trimSpace(line)); match != nil && (match[1] == "##" || name == "") {
			name = trimSpace(match[2])
			at = number
		}
	}
	return name, at
}

package ward

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"familiar/model"
	"familiar/model/words"
)

// The contract's Markdown checks are those of its validator, which is JavaScript:
// one trimmed line at a time, with that language's white space and string length.

// The fewest characters with which the validator takes a file for more than a stub.
const (
	minSoulLength     = 100
	minIdentityLength = 50
	minWardLength     = 50
)

func isSpace(r rune) bool { return r == '\ufeff' || (unicode.IsSpace(r) && r != '\u0085') }

func trimSpace(text string) string { return strings.TrimFunc(text, isSpace) }

func textLength(text string) int { return words.Units(trimSpace(text)) }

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
	return proseRules{name: name, soul: soulRequirements(name), identity: identityRequirements()}
})

func soulRequirements(name *regexp.Regexp) []requirement {
	return []requirement{
		{
			field:   "name",
			line:    name,
			message: "the familiar does not name itself",
			fix:     "add the heading `## I am NAME`",
		},
		{
			field:   "purpose",
			line:    lineRegexp(`(?i)my purpose is|^##\s*Purpose`),
			message: "no purpose is stated",
			fix:     "add a sentence that starts `My purpose is`",
		},
		{
			field:   "core_work",
			line:    lineRegexp(`(?i)^##\s*Core Work`),
			message: "the core work is not described",
			fix:     "add a `## Core Work` section",
		},
		{
			field:   "what_i_am_not",
			line:    lineRegexp(`(?i)^##\s*What I Am Not`),
			message: "nothing says what the familiar is not for",
			fix:     "add a `## What I Am Not` section",
		},
		{
			field:   "boundaries",
			line:    lineRegexp(`(?i)^##\s*(My\s*)?Bounds?arie`),
			message: "no boundaries are stated",
			fix:     "add a `## My Boundaries` section",
		},
	}
}

func identityRequirements() []requirement {
	return []requirement{
		{
			field:   "name",
			line:    lineRegexp(`^#\s+(?i:IDENTITY\.md)\s*[-–].|^\*\*Name:\*\*.`),
			message: "the name is not where the contract looks for it",
			fix: "make the title `# IDENTITY.md - NAME`, with a hyphen; " +
				"a bulleted `- **Name:**` does not count",
		},
		{
			field:   "creature",
			line:    lineRegexp(`(?i)\*\*Creature:\*\*`),
			message: "nothing says what kind of creature it is",
			fix:     "add a line `- **Creature:** …`",
		},
		{
			field:   "purpose",
			line:    lineRegexp(`(?i)^##\s*Purpose|I help|my purpose|I assist`),
			message: "no purpose is stated",
			fix:     "add a `## Purpose` section",
		},
	}
}

// checkProse returns the requirements that a file does not meet. Nil content is a missing file.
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
		return []model.Problem{{
			File: file, Line: 1, Field: "content",
			Message: "there is almost nothing in it",
			Fix:     strings.Join(fixes, "; "),
		}}
	}
	var problems []model.Problem
	for _, r := range requirements {
		if !r.metBy(text) {
			problems = append(problems, model.Problem{
				File: file, Field: r.field,
				Message: r.message,
				Fix:     r.fix,
			})
		}
	}
	return problems
}

func (r requirement) metBy(text string) bool {
	for line := range strings.Lines(text) {
		if r.line.MatchString(trimSpace(line)) {
			return true
		}
	}
	return false
}

func missingFile(file string) model.Problem {
	return model.Problem{
		File: file, Field: "file", Message: "the file is missing", Fix: "`familiar init` adds it",
	}
}

// SoulName returns the name that the contract reads in SOUL.md, and its line: that of
// the last `## I am`, or else of the first `# I am`.
func SoulName(soul []byte) (name string, at int) {
	number := 0
	for line := range strings.Lines(model.Text(soul)) {
		number++
		match := prose().name.FindStringSubmatch(trimSpace(line))
		if match != nil && (match[1] == "##" || name == "") {
			name = trimSpace(match[2])
			at = number
		}
	}
	return name, at
}

package habits

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"familiar/model"
)

const (
	maxStatementBytes = 16 << 10
	statementPrefix   = "Habit:"
	statementFormat   = "Habit: <name> because <reason>"
	connectorHelp     = `the connector is "because", "matters because", "applies because" or "why:"`
)

var connector = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(matters |applies )?because|why:`)
})

// reading is one way to split a statement at a connector.
type reading struct{ name, reason string }

// parse returns the habit that a statement names and its reason, or what is wrong with it.
func (c *Config) parse(statement string) (habit, reason, fault string) {
	if len(statement) > maxStatementBytes {
		return "", "", fmt.Sprintf("bad format: the statement is over the limit of %d KiB; one or two sentences are enough", maxStatementBytes>>10)
	}
	text := oneLine(statement)
	if text == "" {
		return "", "", fmt.Sprintf("no statement: write %q", statementFormat)
	}
	if len(text) < len(statementPrefix) || !strings.EqualFold(text[:len(statementPrefix)], statementPrefix) {
		return "", "", fmt.Sprintf("bad format: start with %q and no markup, as in %q", statementPrefix, statementFormat)
	}
	text = strings.TrimSpace(text[len(statementPrefix):])
	oneWord, severalWords := readings(text)
	for _, r := range slices.Concat(oneWord, severalWords) {
		// A dash is no connector, and no part of one.
		dashed := among(r.name[strings.LastIndexByte(r.name, ' ')+1:], "- -- – —")
		if found, ok := c.Habit(r.name); ok && (!dashed || r.name == found.Name) {
			return found.Name, r.reason, ""
		}
	}
	switch {
	case len(oneWord) > 0 && len(c.Habits) == 0:
		fault = fmt.Sprintf("unknown habit: %s; there are no habits in %s", model.SafeLine(oneWord[0].name), model.HabitsDir)
	case len(oneWord) > 0:
		fault = fmt.Sprintf("unknown habit: %s; the habits are %s", model.SafeLine(oneWord[0].name), someOf(c.Eligible(&Session{})))
	case strings.Contains(strings.ToLower(text), "resonates true"):
		fault = fmt.Sprintf(`bad format: "resonates true" claims a truth instead of naming work; write %q`, statementFormat)
	default:
		fault = fmt.Sprintf("bad format: write %q, with the connector right after the name; %s", statementFormat, connectorHelp)
	}
	return "", "", fault
}

// readings splits text at each connector, since a name may itself hold one
// ("quality_matters"). Names of one word come longest first.
func readings(text string) (oneWord, severalWords []reading) {
	// Another letter case or normal form can make a name longer than it is in its file.
	head := text[:min(len(text), 4*maxNameBytes)]
	for _, match := range connector().FindAllStringSubmatchIndex(head, -1) {
		reason := strings.TrimSpace(text[match[1]:])
		if mark, size := utf8.DecodeRuneInString(reason); strings.ContainsRune("-–—:", mark) {
			reason = strings.TrimSpace(reason[size:])
		}
		nameEnds := []int{match[0]}
		if afterVerb := match[3]; afterVerb >= 0 {
			nameEnds = append(nameEnds, afterVerb)
		}
		for _, end := range nameEnds {
			if name := strings.TrimSpace(text[:end]); strings.Contains(name, " ") {
				severalWords = append(severalWords, reading{name, reason})
			} else if name != "" {
				oneWord = append(oneWord, reading{name, reason})
			}
		}
	}
	slices.Reverse(oneWord)
	return oneWord, severalWords
}

// nameKey is what two spellings of a name share: its words, in lower case, in any script.
func nameKey(name string) string {
	name = strings.ToLower(norm.NFC.String(name))
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) })
	if !strings.ContainsFunc(name, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
		return name
	}
	return strings.Join(words, "-")
}

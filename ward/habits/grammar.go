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
	"familiar/model/redact"
	"familiar/model/wordlist"
	"familiar/model/words"
)

// StatementFormat is the shape of an acknowledgment, as the agent is shown it.
const StatementFormat = "Habit: <name> because <reason>"

const (
	maxStatementBytes = 16 << 10
	statementPrefix   = "Habit:"
	connectorHelp     = `the connector is "because", "matters because", "applies because" or "why:"`
)

var connector = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(matters |applies )?because|why:`)
})

// reading is one way to split a statement at a connector.
type reading struct{ name, reason string }

func (r reading) oneWord() bool { return !strings.Contains(r.name, " ") }

// statementsIn cuts a text before each line that starts a statement. It returns at least one.
func statementsIn(text string) []string {
	if len(text) > maxStatementBytes {
		return []string{text} // which parse refuses
	}
	statements := []string{""}
	for line := range strings.Lines(text) {
		if startsStatement(line) && strings.TrimSpace(statements[len(statements)-1]) != "" {
			statements = append(statements, "")
		}
		statements[len(statements)-1] += line
	}
	return statements
}

func startsStatement(text string) bool {
	text = strings.TrimSpace(text)
	return len(text) >= len(statementPrefix) && strings.EqualFold(text[:len(statementPrefix)], statementPrefix)
}

// parse returns the habit that a statement names, and its reason. The error is for the agent.
func (c *Config) parse(statement string) (reading, error) {
	if len(statement) > maxStatementBytes {
		return reading{}, fmt.Errorf(
			"bad format: the statement is over the limit of %d KiB; one or two sentences are enough",
			maxStatementBytes>>10)
	}
	text := words.OneLine(statement)
	if text == "" {
		return reading{}, fmt.Errorf("no statement: write %q", StatementFormat)
	}
	if !startsStatement(text) {
		return reading{}, fmt.Errorf("bad format: start with %q and no markup, as in %q",
			statementPrefix, StatementFormat)
	}
	text = strings.TrimSpace(text[len(statementPrefix):])
	all := readings(text)
	if r, ok := c.likeliest(all); ok {
		return r, nil
	}
	return reading{}, c.whyNoHabit(text, all)
}

// whyNoHabit explains a statement none of whose readings names a habit.
func (c *Config) whyNoHabit(text string, all []reading) error {
	if at := slices.IndexFunc(all, reading.oneWord); at >= 0 {
		name := redact.SafeLine(all[at].name)
		if len(c.Habits) == 0 {
			return fmt.Errorf("unknown habit: %s; there are no habits in %s", name, model.HabitsDir)
		}
		return fmt.Errorf("unknown habit: %s; the habits are %s", name, someOf(c.Eligible(&Session{})))
	}
	if strings.Contains(strings.ToLower(text), "resonates true") {
		return fmt.Errorf(`bad format: "resonates true" claims a truth instead of naming work; write %q`,
			StatementFormat)
	}
	return fmt.Errorf("bad format: write %q, with the connector right after the name; %s",
		StatementFormat, connectorHelp)
}

// readings splits text at each connector, since a name may itself hold one
// ("quality_matters"). The longest name comes first.
func readings(text string) []reading {
	// Another letter case or normal form can make a name longer than it is in its file.
	head := text[:min(len(text), 4*maxNameBytes)]
	var all []reading
	for _, match := range connector().FindAllStringSubmatchIndex(head, -1) {
		reason := strings.TrimSpace(text[match[1]:])
		if mark, size := utf8.DecodeRuneInString(reason); strings.ContainsRune("-–—:", mark) {
			reason = strings.TrimSpace(reason[size:])
		}
		// The name ends before the connector, or before its "because".
		for _, end := range []int{match[0], match[3]} {
			if name := strings.TrimSpace(text[:max(end, 0)]); name != "" {
				all = append(all, reading{name, reason})
			}
		}
	}
	slices.Reverse(all)
	return all
}

// likeliest returns the reading that names a habit, with the name as its file spells it.
func (c *Config) likeliest(all []reading) (reading, bool) {
	exact := func(r reading, habit string) bool { return r.name == habit }
	oneWord := func(r reading, _ string) bool { return r.oneWord() }
	// A dash is no connector, and no part of one.
	undashed := func(r reading, _ string) bool {
		return !wordlist.Among(r.name[strings.LastIndexByte(r.name, ' ')+1:], "- -- – —")
	}
	for _, fits := range []func(reading, string) bool{exact, oneWord, undashed} {
		for _, r := range all {
			if habit, ok := c.Habit(r.name); ok && fits(r, habit.Name) {
				return reading{habit.Name, r.reason}, true
			}
		}
	}
	return reading{}, false
}

// nameKey is what two spellings of a name share: its words, in lower case, in any script.
func nameKey(name string) string {
	name = strings.ToLower(norm.NFC.String(name))
	parts := strings.FieldsFunc(name, func(r rune) bool { return !isNameRune(r) })
	if !strings.ContainsFunc(name, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
		return name
	}
	return strings.Join(parts, "-")
}

func isNameRune(r rune) bool { return unicode.In(r, unicode.L, unicode.N, unicode.M) }

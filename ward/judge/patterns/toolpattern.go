package patterns

import (
	"slices"
	"strings"
	"unicode"

	"familiar/model"
	"familiar/ward/judge/options"
	"familiar/ward/judge/shell"
)

// toolPrefix begins a pattern about a tool's name and arguments.
const toolPrefix = "Tool "

// toolTerm is one word of a pattern such as `Tool {mail,gmail} send !draft action=send`.
type toolTerm struct {
	// choices are its readings, of which one must hold, or with negated none.
	choices []string
	negated bool
}

func compileToolTerms(words []string) []toolTerm {
	terms := make([]toolTerm, len(words))
	for i, word := range words {
		word, negated := strings.CutPrefix(word, "!")
		terms[i] = toolTerm{alternatives(word), negated}
	}
	return terms
}

// matchesTerms reports whether the call is to a tool that has all the terms.
func (m *Subject) matchesTerms(terms []toolTerm) bool {
	if m.Call.Kind == model.ToolShell || m.IsOurs() {
		return false
	}
	if m.toolWords == nil {
		m.toolWords = NameWords(m.Call.Tool)
	}
	return !slices.ContainsFunc(terms, func(term toolTerm) bool {
		return slices.ContainsFunc(term.choices, m.toolHas) == term.negated
	})
}

// toolHas looks for a word of the tool's name, for "=its whole name", or for "argument=value".
func (m *Subject) toolHas(choice string) bool {
	name, value, hasValue := strings.Cut(choice, "=")
	switch {
	case !hasValue:
		return slices.ContainsFunc(m.toolWords, func(word string) bool { return shell.MatchText(name, word) })
	case name == "":
		return shell.MatchText(value, m.Call.Tool)
	}
	if m.arguments == nil {
		m.arguments = toolArguments(m.Call.Input)
	}
	return slices.ContainsFunc(m.arguments, func(a options.Flag) bool {
		return shell.MatchText(name, a.Name) && shell.MatchText(value, a.Value)
	})
}

// Arguments returns the values of the tool's arguments that have one of the names.
func (m *Subject) Arguments(names ...string) []string {
	var values []string
	for _, a := range toolArguments(m.Call.Input) {
		if slices.Contains(names, a.Name) {
			values = append(values, a.Value)
		}
	}
	return values
}

// toolArguments takes apart a call's Input, in which each argument begins a line as name=value.
func toolArguments(input string) []options.Flag {
	var arguments []options.Flag
	name := ""
	start := 0
	at := 0
	for line := range strings.Lines(input) {
		if next, _, named := strings.Cut(line, "="); named && !strings.ContainsAny(next, " \t(;'\"") {
			if at > 0 {
				arguments = append(arguments, options.Flag{Name: name, Value: input[start : at-1]})
			}
			name = next
			start = at + len(next) + 1
		}
		at += len(line)
	}
	return append(arguments, options.Flag{Name: name, Value: input[start:]})
}

// NameWords splits mcp__fs__write_file or moveFile into lower-case words.
func NameWords(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}

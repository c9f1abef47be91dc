package judge

import (
	"slices"
	"strings"

	"familiar/ward/judge/programs"
	"familiar/ward/judge/shell"
	"familiar/ward/judge/statements"
)

// givenMark parts a command or a tool from the statement that it is given, as in `psql <<< DROP TABLE`.
const givenMark = " <<< "

// statementPattern is the ways in which a statement may begin, and the words that it must not have.
type statementPattern struct {
	// Both are spaced as package statements spaces a statement.
	begins, without []string
}

func compileStatement(text string) *statementPattern {
	var s statementPattern
	var wanted []string
	for word := range strings.FieldsSeq(text) {
		if excluded, ok := strings.CutPrefix(word, "!"); ok {
			s.without = append(s.without, statements.Spaced(excluded))
		} else {
			wanted = append(wanted, word)
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	for _, reading := range alternatives(strings.Join(wanted, " ")) {
		glob := statements.Spaced(reading) + "*"
		if strings.HasPrefix(glob, " * ") {
			glob = glob[1:] // so that it may stand for nothing
		}
		s.begins = append(s.begins, glob)
	}
	return &s
}

func (s *statementPattern) matches(statement string) bool {
	return slices.ContainsFunc(s.begins, func(glob string) bool { return shell.MatchText(glob, statement) }) &&
		!slices.ContainsFunc(s.without, func(word string) bool { return strings.Contains(statement, word) })
}

// isGiven reports whether the command, or with none the tool, is given such a statement.
func (m *matcher) isGiven(s *statementPattern, c *programs.Command) bool {
	if s == nil {
		return true
	}
	if m.statements == nil || m.statementsOf != c {
		m.statementsOf = c
		m.statements = []string{}
		isCode := c != nil && programs.IsInterpreter(c.Name)
		for _, text := range m.textsGiven(c) {
			m.statements = append(m.statements, statements.Split(shell.Plain(text), isCode)...)
		}
	}
	return slices.ContainsFunc(m.statements, s.matches)
}

func (m *matcher) textsGiven(c *programs.Command) []string {
	if c == nil {
		texts := []string{m.call.Command, m.call.Input}
		for _, a := range toolArguments(m.call.Input) {
			texts = append(texts, a.Value)
		}
		return texts
	}
	texts := append(slices.Clone(c.Args), c.Code)
	for _, f := range c.Flags {
		texts = append(texts, f.Value)
	}
	if c.Stdin != nil {
		texts = append(texts, m.tracer.Shell().Drain(c.Stdin))
	}
	return texts
}

package patterns

import (
	"slices"
	"strings"

	"familiar/ward/judge/programs"
	"familiar/ward/judge/shell"
	"familiar/ward/judge/statements"
)

// givenMark parts a command or a tool from the statement that it is given, as in `psql <<< DROP TABLE`.
const givenMark = " <<< "

// maxRunOn is how many bytes after a tool's argument are read as if they were part of it.
const maxRunOn = 512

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
	if !slices.ContainsFunc(s.begins, func(glob string) bool { return shell.MatchText(glob, statement) }) {
		return false
	}
	own := statements.OutsideBrackets(statement)
	return !slices.ContainsFunc(s.without, func(word string) bool { return strings.Contains(own, word) })
}

// isGiven reports whether the command, or with none the tool, is given such a statement.
func (m *Subject) isGiven(s *statementPattern, c *programs.Command) bool {
	if s == nil {
		return true
	}
	if m.statements == nil || m.statementsOf != c {
		m.statementsOf = c
		m.statements = []string{}
		isCode := c != nil && (programs.IsInterpreter(c.Name) || programs.IsTaskScript(c.Name))
		for _, text := range m.textsGiven(c) {
			if !m.Budget.Spend(len(text)) {
				break
			}
			m.statements = append(m.statements, statements.Split(shell.Plain(text), isCode)...)
		}
	}
	return slices.ContainsFunc(m.statements, s.matches)
}

func (m *Subject) textsGiven(c *programs.Command) []string {
	if c == nil {
		texts := []string{m.Call.Command}
		// A line of SQL such as "done=true" looks like a new argument, so each runs on into the next.
		rest := m.Call.Input
		for _, a := range toolArguments(rest) {
			rest = rest[max(strings.Index(rest, a.Value), 0):]
			if strings.ContainsAny(a.Value, " \n(") {
				texts = append(texts, rest[:min(len(rest), len(a.Value)+maxRunOn)])
			}
			rest = rest[len(a.Value):]
		}
		return texts
	}
	if programs.IsInterpreter(c.Name) {
		return []string{c.Code}
	}
	texts := slices.Clone(c.Args)
	for _, arg := range c.Args {
		// The text may be joined to its flag, as in --command=TEXT and -eTEXT.
		if _, value, long := strings.Cut(arg, "="); long && strings.HasPrefix(arg, "--") {
			texts = append(texts, value)
		} else if len(arg) > 2 && arg[0] == '-' && arg[1] != '-' {
			texts = append(texts, arg[2:])
		}
	}
	// A file is seen into only if this call wrote it.
	for _, name := range slices.Concat(c.Operands, c.Values("file")) {
		if sh := m.Tracer.Shell(); sh.Disk.HasWritten() {
			texts = append(texts, sh.Drain(sh.Disk.ContentOf(name)))
		}
	}
	if c.Stdin != nil {
		texts = append(texts, m.Tracer.Shell().Drain(c.Stdin))
	}
	return texts
}

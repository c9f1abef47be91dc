package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A variable that the call did not set may be empty, and so may the output of a command. To see what
// the call would then do, it is followed a second time with State.AssumesEmpty. This file knows which
// names the call has made sure of.

// expansionOf is Variable for a word that is being expanded.
func (s *State) expansionOf(name string) []string {
	values := s.Variable(name)
	if len(values) != 1 || values[0] != Unknown {
		return values
	}
	if _, set := s.vars[name]; set || s.StopsAtUnset || !mayBeUnset(name) {
		return values
	}
	s.MayBeEmpty = true
	if s.AssumesEmpty {
		return []string{""}
	}
	return values
}

// mayBeUnset is false for what the shell sets by itself.
func mayBeUnset(name string) bool {
	switch name {
	case "OLDPWD", "RANDOM", "UID", "EUID", "PPID", "BASHPID", "HOSTNAME", "SECONDS", "REPLY", "_":
		return false
	}
	return syntax.ValidName(name) || strings.Trim(name, "123456789") == ""
}

// vouchFor notes that the call goes on only if the variable is not empty.
func (s *State) vouchFor(name string) {
	if values := s.expansionOf(name); s.AssumesEmpty && len(values) == 1 && values[0] == "" {
		s.Set(name, UnknownNotEmpty)
	}
}

// vouchForTested takes each variable that a test looks at for one that the call has made sure of.
func (sh *Shell) vouchForTested(test syntax.Node) {
	if !sh.State.AssumesEmpty {
		return
	}
	syntax.Walk(test, func(node syntax.Node) bool {
		if p, ok := node.(*syntax.ParamExp); ok && p.Param != nil {
			sh.State.vouchFor(p.Param.Value)
		}
		return sh.Budget.Spend(1)
	})
}

// vouchForAssigned does so for NAME=$(command), when the call goes on only if that succeeds. A search
// or a pipeline can succeed and print nothing.
func (sh *Shell) vouchForAssigned(stmt *syntax.Stmt) {
	if !sh.State.AssumesEmpty {
		return
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		if cmd.Op == syntax.AndStmt {
			sh.vouchForAssigned(cmd.Y)
		}
	case *syntax.CallExpr:
		if len(cmd.Args) == 0 && len(cmd.Assigns) == 1 && failsIfEmpty(cmd.Assigns[0].Value) {
			sh.State.vouchFor(cmd.Assigns[0].Name.Value)
		}
	}
}

func failsIfEmpty(value *syntax.Word) bool {
	if value == nil || len(value.Parts) != 1 {
		return false
	}
	switch part := value.Parts[0].(type) {
	case *syntax.DblQuoted:
		return failsIfEmpty(&syntax.Word{Parts: part.Parts})
	case *syntax.CmdSubst:
		if len(part.Stmts) != 1 {
			return false
		}
		if joined, ok := part.Stmts[0].Cmd.(*syntax.BinaryCmd); ok {
			return joined.Op == syntax.AndStmt
		}
		return !slices.Contains([]string{"", "find", "fd", "echo", "sed", "awk"}, firstWord(part.Stmts[0]))
	}
	return false
}

// substituted is the text that $(...) stands for.
func (e *expander) substituted(stmts []*syntax.Stmt) string {
	e.state.MayBeEmpty = true
	text := strings.TrimRight(e.shell.Drain(e.shell.capture(stmts)), "\n")
	if e.state.AssumesEmpty && text == Unknown {
		return ""
	}
	return text
}

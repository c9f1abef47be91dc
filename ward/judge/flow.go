package judge

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (h *hearing) binary(cmd *syntax.BinaryCmd) {
	switch cmd.Op {
	case syntax.AndStmt:
		h.statement(cmd.X)
		if isTest(cmd.X) {
			dirs := h.dirs
			uncertain := h.uncertain
			h.uncertain = true
			h.statement(cmd.Y)
			h.uncertain = uncertain
			h.skipped = slices.Concat(h.skipped, dirs)
			return
		}
		before := h.before
		h.statement(cmd.Y)
		if before != nil {
			h.before = before
		}
	case syntax.OrStmt:
		h.statement(cmd.X)
		if leaves(cmd.Y) {
			// As in `cd x || exit`: what follows runs only where the cd succeeded.
			h.subshell(func() {
				h.settle()
				h.statement(cmd.Y)
			})
			h.before = nil
			h.skipped = nil
			return
		}
		h.settle()
		h.maybe(func() { h.statement(cmd.Y) })
	default:
		between := &pipe{}
		h.subshell(func() {
			h.stdout = between
			h.forked = true
			h.statement(cmd.X)
		})
		h.subshell(func() {
			h.stdin = between
			h.forked = true
			h.statement(cmd.Y)
		})
	}
}

func firstWord(stmt *syntax.Stmt) string {
	if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return call.Args[0].Lit()
	}
	return ""
}

func isTest(stmt *syntax.Stmt) bool {
	_, brackets := stmt.Cmd.(*syntax.TestClause)
	return brackets || slices.Contains([]string{"[", "test", "grep", "false", "ls", "stat", "which", "type"}, firstWord(stmt))
}

// leaves reports whether nothing after the statement runs.
func leaves(stmt *syntax.Stmt) bool {
	if block, ok := stmt.Cmd.(*syntax.Block); ok && len(block.Stmts) > 0 {
		stmt = block.Stmts[len(block.Stmts)-1]
	}
	word := firstWord(stmt)
	return word == "exit" || word == "return" || word == "continue" || word == "break"
}

func (h *hearing) compound(cmd syntax.Command) {
	switch cmd := cmd.(type) {
	case *syntax.Block:
		h.list(cmd.Stmts)
	case *syntax.Subshell:
		h.subshell(func() { h.list(cmd.Stmts) })
	case *syntax.IfClause:
		var ends []string
		for clause := cmd; clause != nil; clause = clause.Else {
			h.list(clause.Cond)
			start := h.dirs
			h.maybe(func() { h.list(clause.Then) })
			ends = append(ends, h.dirs...)
			h.dirs = start
		}
		h.mayBeIn(ends)
	case *syntax.CaseClause:
		h.text(cmd.Word)
		for _, item := range cmd.Items {
			for _, pattern := range item.Patterns {
				h.text(pattern)
			}
			h.maybe(func() { h.list(item.Stmts) })
		}
	case *syntax.WhileClause:
		h.while(cmd)
	case *syntax.ForClause:
		h.forEach(cmd)
	case *syntax.FuncDecl:
		h.declare(cmd)
	case *syntax.DeclClause:
		c := &command{typed: cmd.Variant.Value, name: cmd.Variant.Value, dirs: h.dirs, readsOnly: true}
		for _, a := range cmd.Args {
			if h.assign(a); a.Name != nil {
				c.operands = append(c.operands, a.Name.Value+"="+unknown)
			}
		}
		h.commands = append(h.commands, c)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			h.statement(cmd.Stmt)
		}
	case *syntax.CoprocClause:
		h.busy = true
		h.subshell(func() { h.statement(cmd.Stmt) })
	default:
		h.substitutions(cmd)
	}
}

func (h *hearing) declare(decl *syntax.FuncDecl) {
	if h.functions == nil {
		h.functions = map[string]*function{}
	}
	if decl.Body == nil || decl.Name == nil {
		return
	}
	f := &function{body: decl.Body}
	h.functions[decl.Name.Value] = f
	h.declared = append(h.declared, f)
}

// while follows `while read NAME` once for each line that is known to come in, and any other loop once.
func (h *hearing) while(loop *syntax.WhileClause) {
	h.list(loop.Cond)
	if len(loop.Cond) == 1 && firstWord(loop.Cond[0]) == "read" && h.stdin != nil {
		args := loop.Cond[0].Cmd.(*syntax.CallExpr).Args
		h.turns(args[len(args)-1].Lit(), lines(h.drain(h.stdin)), loop.Do)
		return
	}
	h.maybe(func() { h.list(loop.Do) })
}

func (h *hearing) forEach(loop *syntax.ForClause) {
	words, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		h.substitutions(loop.Loop)
		h.maybe(func() { h.list(loop.Do) })
		return
	}
	items := h.variable("@")
	if words.InPos.IsValid() {
		items = h.matched(h.fields(words.Items...))
	}
	h.turns(words.Name.Value, items, loop.Do)
}

// matched expands the wildcards of words as the shell would, keeping relative names relative.
func (h *hearing) matched(words []string) []string {
	var names []string
	for _, word := range words {
		if !hasWildcard(word) || isUnknown(word) {
			names = append(names, word)
			continue
		}
		for _, abs := range h.locate(word) {
			if word[0] != '/' {
				abs = strings.TrimPrefix(abs, strings.TrimSuffix(h.dirs[0], "/")+"/")
			}
			names = append(names, abs)
		}
	}
	return names
}

// worthTurns thins a long list of items to the first few and those that matter.
func (h *hearing) worthTurns(items []string) []string {
	if len(items) == 0 {
		return []string{unknown}
	}
	kept := slices.Clone(items[:min(len(items), maxTurns)])
	for _, item := range items[len(kept):] {
		if h.spend(stepCost) && h.matters(h.here(item)) {
			kept = append(kept, item)
		}
	}
	return kept
}

func (h *hearing) turns(name string, items []string, body []*syntax.Stmt) {
	for _, item := range h.worthTurns(items) {
		old, wasSet := h.vars[name]
		h.bind(name, old, wasSet, []string{item})
		h.list(body)
	}
}

func lines(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == 0 })
}

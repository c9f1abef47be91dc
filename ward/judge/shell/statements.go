package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func (sh *Shell) list(stmts []*syntax.Stmt) {
	for _, stmt := range stmts {
		sh.allowForFailedCd()
		sh.statement(stmt)
		if sh.State.StopsAtFailure {
			sh.vouchForAssigned(stmt)
			sh.State.before = nil
		}
	}
}

// allowForFailedCd allows for a cd that fails or is skipped, when the next command runs either way.
func (sh *Shell) allowForFailedCd() {
	missing := func(dir string) bool { return !IsUnknown(dir) && !sh.Disk.IsFolder(dir) }
	if sh.State.before != nil && slices.ContainsFunc(sh.State.Dirs, missing) {
		sh.State.mayBeIn(sh.State.before)
	}
	sh.State.mayBeIn(sh.State.skipped)
	sh.State.before = nil
	sh.State.skipped = nil
}

func (sh *Shell) statement(stmt *syntax.Stmt) {
	if !sh.Budget.Spend(StepCost) {
		return
	}
	if stmt.Background {
		sh.State.Subshell(func() {
			sh.State.forked = true
			sh.redirected(stmt)
		})
		return
	}
	sh.redirected(stmt)
}

func (sh *Shell) redirected(stmt *syntax.Stmt) {
	stdin := sh.State.Stdin
	stdout := sh.State.stdout
	for _, redirect := range stmt.Redirs {
		sh.redirect(redirect)
		// To zsh, `>! file` writes the file. Bash takes the name for one more argument.
		if call, ok := stmt.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 1 && redirect.Word.Lit() == "!" {
			sh.effects.Overwrite(sh.words.text(call.Args[len(call.Args)-1]))
		}
	}
	switch cmd := stmt.Cmd.(type) {
	case nil:
		if stdout != nil && sh.State.Stdin != stdin {
			// As in $(<file).
			sh.Run([]string{"cat"}, nil)
		}
	case *syntax.CallExpr:
		sh.simple(cmd)
	case *syntax.BinaryCmd:
		sh.binary(cmd)
	default:
		if sh.Budget.Enter() {
			sh.compound(cmd)
			sh.Budget.Leave()
		}
	}
	sh.State.Stdin = stdin
	sh.State.stdout = stdout
}

func (sh *Shell) redirect(r *syntax.Redirect) {
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		sh.State.Stdin = sh.fedBy(func() string { return sh.words.hereDocument(r) })
		return
	case syntax.WordHdoc:
		sh.State.Stdin = sh.fedBy(func() string { return sh.words.text(r.Word) + "\n" })
		return
	}
	for _, name := range sh.words.fields(r.Word) {
		switch {
		case r.Op == syntax.RdrIn:
			sh.effects.Read(name)
			sh.State.Stdin = sh.Disk.ContentOf(name)
		case r.Op == syntax.DplIn, r.Op == syntax.DplOut && strings.Trim(name, "0123456789-") == "":
		default:
			keeps := keepsContent(r.Op)
			if keeps {
				sh.effects.Write(name)
			} else {
				sh.effects.Overwrite(name)
			}
			if r.N == nil || r.N.Value == "1" {
				sh.State.stdout = sh.Disk.WritingTo(name, keeps)
			}
		}
	}
}

func keepsContent(op syntax.RedirOperator) bool {
	switch op {
	case syntax.AppOut, syntax.AppClob, syntax.AppAll, syntax.AppAllClob, syntax.RdrInOut:
		return true
	}
	return false
}

func (sh *Shell) simple(call *syntax.CallExpr) {
	if len(call.Args) > 0 && (call.Args[0].Lit() == "[" || call.Args[0].Lit() == "test") {
		sh.vouchForTested(call)
	}
	mark := len(sh.captured)
	argv := sh.words.fields(call.Args...)
	substituted := sh.captured[mark:]
	if len(argv) == 0 {
		for _, a := range call.Assigns {
			sh.assign(a)
		}
		return
	}
	// These hold for one command and all that it starts.
	mark = len(sh.State.shadowed)
	for _, a := range call.Assigns {
		sh.assign(a)
	}
	defer sh.State.unbind(slices.Clone(sh.State.shadowed[mark:]))
	if f := sh.functions[argv[0]]; f != nil {
		sh.callFunction(f, argv)
	} else {
		sh.variables = sh.wholeVariables(call.Args)
		sh.Run(argv, substituted)
		sh.variables = nil
	}
}

type function struct {
	body            *syntax.Stmt
	called, running bool
}

func (sh *Shell) declare(decl *syntax.FuncDecl) {
	if sh.functions == nil {
		sh.functions = map[string]*function{}
	}
	if decl.Body == nil {
		return
	}
	f := &function{body: decl.Body}
	switch {
	case decl.Name != nil:
		sh.functions[decl.Name.Value] = f
	case len(decl.Names) == 0:
		// Zsh runs a function with no name at once.
		sh.callFunction(f, append([]string{"zsh"}, sh.words.fields(decl.Args...)...))
	}
	for _, name := range decl.Names {
		sh.functions[name.Value] = f
	}
	sh.declared = append(sh.declared, f)
}

func (sh *Shell) callFunction(f *function, argv []string) {
	if f.running && sh.State.forked {
		sh.effects.Raise(ForkBomb, "")
	}
	if f.running {
		return
	}
	params := sh.State.Params
	forked := sh.State.forked
	sh.State.Params = argv
	sh.State.forked = false
	f.called = true
	f.running = true
	sh.statement(f.body)
	sh.State.Params = params
	sh.State.forked = forked
	f.running = false
}

func (sh *Shell) binary(cmd *syntax.BinaryCmd) {
	switch cmd.Op {
	case syntax.AndStmt:
		sh.statement(cmd.X)
		sh.vouchForAssigned(cmd.X)
		if isTest(cmd.X) {
			dirs := sh.State.Dirs
			uncertain := sh.State.uncertain
			sh.State.uncertain = true
			sh.statement(cmd.Y)
			sh.State.uncertain = uncertain
			sh.State.skipped = slices.Concat(sh.State.skipped, dirs)
			return
		}
		before := sh.State.before
		sh.statement(cmd.Y)
		if before != nil {
			sh.State.before = before
		}
	case syntax.OrStmt:
		sh.statement(cmd.X)
		if leaves(cmd.Y) {
			sh.vouchForAssigned(cmd.X)
			// As in `cd x || exit`: what follows runs only where the cd succeeded.
			sh.State.Subshell(func() {
				sh.allowForFailedCd()
				sh.statement(cmd.Y)
			})
			sh.State.before = nil
			sh.State.skipped = nil
			return
		}
		sh.allowForFailedCd()
		sh.State.maybe(func() { sh.statement(cmd.Y) })
	default:
		between := &Pipe{}
		sh.State.Subshell(func() {
			sh.State.stdout = between
			sh.State.forked = true
			sh.statement(cmd.X)
		})
		sh.State.Subshell(func() {
			sh.State.Stdin = between
			sh.State.forked = true
			sh.statement(cmd.Y)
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
	tests := []string{"[", "test", "grep", "false", "ls", "stat", "which", "type"}
	return brackets || slices.Contains(tests, firstWord(stmt))
}

// leaves reports whether nothing after the statement runs.
func leaves(stmt *syntax.Stmt) bool {
	if block, ok := stmt.Cmd.(*syntax.Block); ok && len(block.Stmts) > 0 {
		stmt = block.Stmts[len(block.Stmts)-1]
	}
	word := firstWord(stmt)
	return word == "exit" || word == "return" || word == "continue" || word == "break" || word == "die"
}

func (sh *Shell) compound(cmd syntax.Command) {
	switch cmd := cmd.(type) {
	case *syntax.Block:
		sh.list(cmd.Stmts)
	case *syntax.Subshell:
		sh.State.Subshell(func() { sh.list(cmd.Stmts) })
	case *syntax.IfClause:
		var ends []string
		for clause := cmd; clause != nil; clause = clause.Else {
			sh.list(clause.Cond)
			for _, condition := range clause.Cond {
				sh.vouchForAssigned(condition)
			}
			start := sh.State.Dirs
			sh.State.maybe(func() { sh.list(clause.Then) })
			ends = append(ends, sh.State.Dirs...)
			sh.State.Dirs = start
		}
		sh.State.mayBeIn(ends)
	case *syntax.CaseClause:
		sh.words.text(cmd.Word)
		for _, item := range cmd.Items {
			for _, pattern := range item.Patterns {
				sh.words.text(pattern)
			}
			sh.State.maybe(func() { sh.list(item.Stmts) })
		}
	case *syntax.WhileClause:
		sh.while(cmd)
	case *syntax.ForClause:
		sh.forEach(cmd)
	case *syntax.RepeatClause:
		sh.words.text(cmd.Count)
		sh.State.maybe(func() { sh.list(cmd.Do) })
	case *syntax.TryClause:
		sh.list(cmd.Try.Stmts)
		sh.list(cmd.Always.Stmts)
	case *syntax.TestClause:
		sh.vouchForTested(cmd)
		sh.words.substitutions(cmd)
	case *syntax.FuncDecl:
		sh.declare(cmd)
	case *syntax.DeclClause:
		sh.declareVariables(cmd)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			sh.statement(cmd.Stmt)
		}
	case *syntax.CoprocClause:
		sh.effects.Work()
		sh.State.Subshell(func() { sh.statement(cmd.Stmt) })
	default:
		sh.words.substitutions(cmd)
	}
}

// while follows `while read NAME` once for each line that is known to come in, and any other loop once.
func (sh *Shell) while(loop *syntax.WhileClause) {
	sh.list(loop.Cond)
	if len(loop.Cond) == 1 && firstWord(loop.Cond[0]) == "read" && sh.State.Stdin != nil {
		args := loop.Cond[0].Cmd.(*syntax.CallExpr).Args
		sh.loopOver(args[len(args)-1].Lit(), Lines(sh.Drain(sh.State.Stdin)), loop.Do)
		return
	}
	sh.State.maybe(func() { sh.list(loop.Do) })
}

func (sh *Shell) forEach(loop *syntax.ForClause) {
	words, ok := loop.Loop.(*syntax.WordIter)
	if !ok {
		sh.words.substitutions(loop.Loop)
		sh.State.maybe(func() { sh.list(loop.Do) })
		return
	}
	items := sh.State.Variable("@")
	if words.InPos.IsValid() || words.Lparen.IsValid() {
		items = sh.Disk.ExpandWildcards(sh.words.fields(words.Items...))
	}
	if words.Name != nil {
		sh.loopOver(words.Name.Value, items, loop.Do)
	}
	// Zsh deals the items out among several names.
	for _, name := range words.Names {
		sh.loopOver(name.Value, items, loop.Do)
	}
}

func (sh *Shell) loopOver(name string, items []string, body []*syntax.Stmt) {
	for _, item := range sh.State.WorthFollowing(items) {
		old, wasSet := sh.State.vars[name]
		sh.State.bind(name, old, wasSet, []string{item})
		sh.list(body)
	}
}

package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"familiar/model"
)

// Shell follows the shell text of one call.
type Shell struct {
	env *Env

	// These three are shared with the later stages.
	Budget Budget
	State  State
	Disk   Disk

	words   expander
	runner  Runner
	effects Effects

	functions map[string]*function
	declared  []*function
	// captured are the outputs of all substitutions so far.
	captured []*Pipe
	// variables are those in the words of the command that is being followed.
	variables []string
	// ranCmdlet is set once a program has the name of one of PowerShell's.
	ranCmdlet bool
}

// New returns a shell that starts in dir. Its budget grows with size, the length of the command.
func New(env *Env, dir string, size int, runner Runner, effects Effects) *Shell {
	sh := &Shell{env: env, runner: runner, effects: effects}
	sh.Budget = Budget{effects: effects, left: baseBudget + budgetPerByte*size}
	sh.State = State{env: env, budget: &sh.Budget, scope: scope{Dirs: []string{dir}}}
	sh.Disk = Disk{env: env, budget: &sh.Budget, state: &sh.State}
	sh.words = expander{shell: sh, budget: &sh.Budget, state: &sh.State, disk: &sh.Disk}
	return sh
}

// CommandLine follows the whole text of a shell call.
func (sh *Shell) CommandLine(text string) {
	if strings.ContainsAny(text, "\x00"+AnyRun+anyChar+anyOfSet+Unknown) {
		sh.effects.Raise(ControlBytes, "")
	}
	dirs := sh.State.Dirs
	sh.Script(text)
	if sh.ranCmdlet {
		// Simple PowerShell is good bash too, but means more.
		sh.State.Dirs = dirs
		sh.PowerShell(text)
	}
	// The harness's shell may live on, and a later call may use what this one only defines.
	// Following a function may declare more.
	for i := 0; i < len(sh.declared); i++ {
		sh.effects.Work()
		if !sh.declared[i].called {
			sh.State.Subshell(func() { sh.callFunction(sh.declared[i], nil) })
		}
	}
}

// Script follows shell text in the current shell.
func (sh *Shell) Script(text string) {
	if !sh.Budget.Spend(len(text) + StepCost) {
		return
	}
	file, err := sh.env.parse(Plain(text))
	if err == nil {
		sh.list(file.Stmts)
		return
	}
	if strings.Contains(err.Error(), "nesting is deeper") {
		sh.Budget.tooDeep()
		return
	}
	if sh.tryZsh(Plain(text)) {
		return
	}
	sh.effects.Work()
	if !cmdlet.MatchString(text) || !sh.tryPowerShell(Plain(text)) {
		sh.effects.Raise(BadSyntax, err.Error())
	}
	// A shell runs the lines before the fault, and a denial among them must not become a question.
	var whole []*syntax.Stmt
	for stmt, err := range syntax.NewParser().StmtsSeq(strings.NewReader(Plain(text))) {
		if err != nil {
			break
		}
		whole = append(whole, stmt)
	}
	sh.list(whole)
}

// TryScript follows text that may be in another language, and reports whether it parses as bash.
func (sh *Shell) TryScript(text string) bool {
	file, err := sh.env.parse(text)
	if err == nil {
		sh.list(file.Stmts)
	}
	return err == nil
}

// Run hands a program and its arguments to the Runner.
func (sh *Shell) Run(argv []string, sources []*Pipe) {
	if len(argv) > 0 && sh.Budget.Spend(StepCost+len(argv)) {
		sh.ranCmdlet = sh.ranCmdlet || strings.Contains(argv[0], "-") && isCmdlet(argv[0])
		sh.runner.Run(sh.Invocation(argv, sources))
	}
}

// Invocation is what argv would start at this step. It is not followed.
func (sh *Shell) Invocation(argv []string, sources []*Pipe) Invocation {
	// To zsh, =rm is the path of rm.
	typed := strings.TrimPrefix(argv[0], "=")
	if HasWildcard(typed) && strings.Contains(typed, "/") {
		typed = append(sh.Disk.Locate(typed), typed)[0]
	}
	return Invocation{
		Typed:   typed,
		Args:    argv[1:],
		Dirs:    sh.State.Dirs,
		Stdin:   sh.State.Stdin,
		Stdout:  sh.State.stdout,
		Sources: slices.Clip(sources),

		Variables: sh.variables,
		assigned:  sh.State.assigned,
	}
}

// SetVariable sets a variable for the commands that follow, as env and sudo do.
func (sh *Shell) SetVariable(name, value string) {
	sh.State.Set(name, value)
	sh.noteLookupVariable(name)
}

// HasSubstituted reports whether any command or process substitution has been met.
func (sh *Shell) HasSubstituted() bool { return len(sh.captured) > 0 }

// ChangeDir follows a cd to wherever the word may lead.
func (sh *Shell) ChangeDir(target string) {
	var dirs []string
	for _, abs := range sh.Disk.Locate(target) {
		dir := abs
		if !IsUnknown(abs) {
			dir = path.Clean(abs)
		}
		sh.effects.Enter(dir)
		if len(dirs) < maxDirs && len(dir) <= MaxPathBytes {
			dirs = append(dirs, dir)
		}
	}
	if len(dirs) > 0 {
		sh.State.Set("OLDPWD", sh.State.Dirs[0])
		sh.State.before = sh.State.Dirs
		sh.State.Dirs = dirs
	}
}

// Drain returns the text that comes through a pipe, as far as it can be known.
func (sh *Shell) Drain(p *Pipe) string {
	if p == nil || p.File != "" || sh.Budget.depth >= model.MaxCommandDepth {
		return Unknown
	}
	sh.Budget.depth++
	defer sh.Budget.Leave()
	dirs := sh.State.Dirs
	var text strings.Builder
	text.WriteString(p.Text)
	for _, writer := range p.Writers {
		if !sh.Budget.Spend(StepCost) {
			break
		}
		sh.State.Dirs = writer.Dirs
		if printed := sh.runner.Output(writer); sh.Budget.Spend(len(printed)) {
			text.WriteString(printed)
		}
	}
	sh.State.Dirs = dirs
	return text.String()
}

// capture follows a substitution and returns its output.
func (sh *Shell) capture(stmts []*syntax.Stmt) *Pipe {
	out := &Pipe{}
	if sh.Budget.Enter() {
		defer sh.Budget.Leave()
		sh.State.Subshell(func() {
			sh.State.stdout = out
			sh.list(stmts)
		})
	}
	sh.captured = append(sh.captured, out)
	return out
}

// fedBy returns a pipe that holds the text of a here-document or here-string.
func (sh *Shell) fedBy(text func() string) *Pipe {
	mark := len(sh.captured)
	p := &Pipe{Text: text()}
	p.sources = sh.captured[mark:]
	return p
}

func (sh *Shell) assign(a *syntax.Assign) {
	if a.Index != nil {
		sh.words.substitutions(a.Index)
	}
	switch {
	case a.Name == nil:
		for _, field := range sh.words.fields(a.Value) {
			if name, value, ok := strings.Cut(field, "="); ok {
				sh.State.Set(name, value)
			}
		}
	case a.Array != nil:
		var values []string
		if a.Append {
			values = slices.Clone(sh.State.vars[a.Name.Value])
			sh.Budget.Spend(len(values))
		}
		for _, element := range a.Array.Elems {
			if element.Index != nil {
				sh.words.substitutions(element.Index)
			}
			if element.Value != nil {
				values = append(values, sh.words.fields(element.Value)...)
			}
		}
		sh.State.Set(a.Name.Value, values...)
	case a.Append:
		value := strings.Join(sh.State.Variable(a.Name.Value), " ") + sh.words.text(a.Value)
		if sh.Budget.Spend(len(value)) {
			sh.State.Set(a.Name.Value, value)
		}
	case !a.Naked:
		sh.State.Set(a.Name.Value, sh.words.text(a.Value))
	}
	if a.Name != nil {
		sh.noteLookupVariable(a.Name.Value)
	}
}

// noteLookupVariable notes a variable that can make a harmless program run another.
func (sh *Shell) noteLookupVariable(name string) {
	if name == "PATH" || name == "BASH_ENV" || strings.HasSuffix(name, "PAGER") ||
		HasAnyPrefix(name, "LD_", "DYLD_", "GIT_", "LESS", "RIPGREP_") {
		sh.effects.Work()
		sh.State.LookupVariable = name
	}
}

// declareVariables follows export, local and the like.
func (sh *Shell) declareVariables(clause *syntax.DeclClause) {
	keyword := Invocation{Typed: clause.Variant.Value, Dirs: sh.State.Dirs, Stdout: sh.State.stdout}
	var names []string
	for _, a := range clause.Args {
		sh.assign(a)
		if a.Name != nil {
			names = append(names, a.Name.Value)
		} else if a.Value != nil {
			// An option, or names that are known only when it runs.
			keyword.Args = append(keyword.Args, cmp.Or(a.Value.Lit(), Unknown))
		}
	}
	sh.runner.Declare(keyword, names)
}

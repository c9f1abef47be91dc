package programs

import (
	"slices"
	"strings"

	"familiar/ward/judge/scripts"
	"familiar/ward/judge/shell"
)

// IsInterpreter reports whether the program runs code in a language other than the shell's.
func IsInterpreter(name string) bool {
	switch name {
	case "python", "node", "perl", "ruby", "php", "lua", "osascript", "rscript", "irb", "pwsh",
		"deno", "bun", "tsx", "ts-node":
		return true
	}
	return false
}

// interpreter follows the programs that run code in another language, and reports whether c is one.
func interpreter(t *Tracer, c *Command) bool {
	if !IsInterpreter(c.Name) {
		return false
	}
	code := c.inlineCode()
	script := c.Operand(0)
	switch {
	case len(code) > 0:
		c.Code = strings.Join(code, "\n")
		c.RunsInput = strings.Trim(c.Code, shell.Unknown) == ""
	case c.Has("version", "help") && script == "":
		c.ReadsOnly = true
	case c.Name == "python" && c.Has("m"):
		if t.budget.Enter() {
			defer t.budget.Leave()
			module := c.Value("m")
			at := slices.IndexFunc(c.Args, func(arg string) bool { return strings.HasSuffix(arg, module) })
			t.shell.Run(append([]string{module}, c.Args[at+1:]...), c.Sources)
		}
	case script != "" && script != "-" && script != "/dev/stdin":
		if content := t.disk.ContentOf(script); content.File == "" {
			c.Code = t.shell.Drain(content)
			c.RunsInput = true
			c.Sources = append(c.Sources, content)
		}
	case c.Has("test", "run", "S", "f") || c.Name == "bun":
	case c.Stdin == nil:
		t.effects.Raise(Interactive, c.Name)
	default:
		c.Code = t.shell.Drain(c.Stdin)
		c.RunsInput = true
	}
	if (c.Name == "perl" || c.Name == "ruby") && c.Has("i") {
		changeAll(t, c.Operands, Writing)
	}
	if c.Name == "perl" && scripts.IsLoneSubstitution(c.Code) {
		// A lone substitution is text to search for, as it is for sed.
		return true
	}
	if (len(code) > 0 || script == "-") && scripts.Reach(c.Code) != "" {
		t.InlineScript(strings.Join(c.Operands, "\n"))
	}
	if c.Name == "osascript" || c.Name == "pwsh" || c.Name == "rscript" {
		t.InlineScript(c.Code)
	} else {
		t.Program(c.Code)
	}
	return true
}

func (c *Command) inlineCode() []string {
	switch c.Name {
	case "python":
		return c.Values("c")
	case "php":
		return c.Values("r")
	case "node":
		if c.Has("print") && !c.Has("eval") {
			return []string{c.Operand(0)}
		}
		return c.Values("eval")
	case "pwsh", "deno", "bun", "tsx", "ts-node":
		if c.Has("e", "c", "C", "eval") || c.Operand(0) == "eval" {
			return c.Args
		}
		return nil
	}
	return c.Values("e")
}

// InlineScript follows code in any language, by the files and commands that it names.
func (t *Tracer) InlineScript(code string) { t.script(code, code) }

// Program is InlineScript for code in a language like Python's or JavaScript's, where it can be told
// what is only read.
func (t *Tracer) Program(code string) { t.script(code, scripts.Reach(code)) }

func (t *Tracer) script(code, reach string) {
	if code == "" || !t.budget.Spend(len(code)) {
		return
	}
	t.effects.Script(code, reach, scripts.MayWrite(code))
	if shell.ContainsAny(code, "keystroke", "do script", "write text", "TIOCSTI") {
		t.effects.Raise(TypesInTerminal, "")
	}
	if t.budget.Enter() {
		defer t.budget.Leave()
		t.state.Subshell(func() { callsIn(t, code) })
	}
}

// callsIn follows the calls in code that run a command, or write or delete something.
func callsIn(t *Tracer, code string) {
	t.state.Stdin = &shell.Pipe{}
	for literals := range scripts.Commands(code) {
		switch {
		case !t.budget.Spend(shell.DiskCost):
			return
		case len(literals) > 1 && !strings.Contains(literals[0], " "):
			t.shell.Run(literals, nil)
		default:
			t.shell.TryScript(literals[0])
		}
	}
	for _, name := range scripts.Writes(code) {
		// A file in the workspace has been judged by its name already.
		if abs := t.state.Abs(t.env.ExpandHome(name)); !shell.Holds(t.env.Workspace, abs) {
			t.effects.Write(abs)
		}
	}
	for _, deletion := range scripts.Deletions(code) {
		abs := t.state.Abs(t.env.ExpandHome(deletion.Path))
		if deletion.Tree || !shell.Holds(t.env.Workspace, abs) {
			t.effects.Change(abs, choose(deletion.Tree, RemovingTree, removing))
		}
	}
}

// IsTaskScript reports whether a script is the one through which a framework takes its commands.
func IsTaskScript(name string) bool {
	switch name {
	case "manage.py", "artisan", "console", "ace", "ace.js", "rails", "rake", "spark", "yii", "craft", "phinx":
		return true
	}
	return false
}

package programs

import (
	"iter"
	"path"
	"slices"
	"strings"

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
	if c.Name == "perl" && isLoneSubstitution(c.Code) {
		// A lone substitution is text to search for, as it is for sed.
		return true
	}
	if (len(code) > 0 || script == "-") && reachOf(c.Code) != "" {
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

func mayWrite(code string) bool {
	return shell.ContainsAny(strings.ToLower(code), "write", "append", "unlink", "remove",
		"rename", "replace(", "truncate", "copy", "move", "rmsync", "rmtree", "delete",
		"put_contents", `"w`, `'w`, `"a"`, `'a'`, `">`, `'>`, `> "`, `>"`)
}

// InlineScript follows code in any language, by the files and commands that it names.
func (t *Tracer) InlineScript(code string) { t.script(code, code) }

// Program is InlineScript for code in a language like Python's or JavaScript's, where it can be told
// what is only read.
func (t *Tracer) Program(code string) { t.script(code, reachOf(code)) }

func (t *Tracer) script(code, reach string) {
	if code == "" || !t.budget.Spend(len(code)) {
		return
	}
	t.effects.Script(code, reach, mayWrite(code))
	if shell.ContainsAny(code, "keystroke", "do script", "write text", "TIOCSTI") {
		t.effects.Raise(TypesInTerminal, "")
	}
	if t.budget.Enter() {
		defer t.budget.Leave()
		t.state.Subshell(func() { callsIn(t, code) })
	}
}

// callsIn follows the calls with literal arguments that run a command or delete something.
func callsIn(t *Tracer, code string) {
	t.state.Stdin = &shell.Pipe{}
	for _, name := range [...]string{
		"system", "popen", "Popen", "subprocess.run", "subprocess.call", "check_call", "check_output",
		"exec", "execSync", "execFileSync", "spawn", "spawnSync",
	} {
		for literals := range argumentsOf(t, code, name) {
			if len(literals) > 1 && !strings.Contains(literals[0], " ") {
				t.shell.Run(literals, nil)
			} else {
				t.shell.TryScript(literals[0])
			}
		}
	}
	for _, home := range [...]string{"Path.home()", "os.homedir()", "require('os').homedir()",
		`require("os").homedir()`, "process.env.HOME", "os.environ['HOME']", `os.environ["HOME"]`, "Dir.home"} {
		code = strings.ReplaceAll(code, home, `"~"`)
	}
	for _, name := range [...]string{"rmtree", "rmSync", "rmdirSync", "rm_rf", "rm_r", "remove_tree", "fs.rm"} {
		for literals := range argumentsOf(t, code, name) {
			t.effects.Change(pathIn(t, literals), RemovingTree)
		}
	}
	for _, name := range [...]string{"os.remove", "unlink", "unlinkSync", "File.delete"} {
		for literals := range argumentsOf(t, code, name) {
			// In the workspace, the script's names have been judged already.
			if file := pathIn(t, literals); !shell.Holds(t.env.Workspace, file) {
				t.effects.Change(file, removing)
			}
		}
	}
}

// pathIn returns the absolute path that the literals of a call spell, or nothing.
func pathIn(t *Tracer, literals []string) string {
	name := literals[0]
	if name == "HOME" || name == "~" {
		name = path.Join("~", path.Join(literals[1:]...))
	} else if len(literals) > 1 || name == "" {
		return ""
	}
	return t.state.Abs(t.env.ExpandHome(name))
}

// argumentsOf yields the string literals of each call of a function.
func argumentsOf(t *Tracer, code, function string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for _, rest := range strings.Split(code, function)[1:] {
			if !shell.HasAnyPrefix(strings.TrimLeft(rest, " "), "(", `"`, "'") {
				continue
			}
			literals := stringLiterals(rest)
			if len(literals) > 0 && (!t.budget.Spend(shell.DiskCost) || !yield(literals)) {
				return
			}
		}
	}
}

// stringLiterals returns the quoted texts in code, up to the first closing bracket or semicolon.
func stringLiterals(code string) []string {
	const quotes = "\"'`"
	var literals []string
	for {
		at := strings.IndexAny(code, quotes+")];")
		if at < 0 || strings.IndexByte(quotes, code[at]) < 0 {
			return literals
		}
		rest := pastDelimiter(code[at+1:], code[at])
		literals = append(literals, strings.TrimSuffix(code[at+1:len(code)-len(rest)], code[at:at+1]))
		code = rest
	}
}

// isLoneSubstitution reports whether Perl code is one s/// or tr/// that runs nothing.
func isLoneSubstitution(code string) bool {
	return shell.HasAnyPrefix(code, "s/", "s|", "s#", "s{", "tr/") &&
		!strings.Contains(code, ";") && !strings.HasSuffix(code, "e")
}

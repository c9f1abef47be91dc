package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"familiar/ward/judge/options"
	"familiar/ward/judge/shell"
)

// launcher follows the programs that run another, and reports whether c is one.
func launcher(t *Tracer, c *Command) bool {
	var launch func(*Tracer, *Command)
	switch c.Name {
	case "command", "builtin", "exec", "nohup", "nice", "ionice", "stdbuf", "setsid",
		"caffeinate", "busybox", "unbuffer", "chronic", "noglob", "nocorrect", "repeat",
		"time", "timeout", "taskset",
		"chrt", "sshpass", "strace", "ltrace", "npx", "bunx", "uvx":
		launch = prefix
	case "env", "sudo", "doas", "pkexec":
		launch = environment
	case "su", "runuser", "script", "flock", "watch", "ssh":
		launch = throughShell
	case "pwsh", "powershell", "powershell.exe", "pwsh.exe":
		at := slices.IndexFunc(c.Args, func(arg string) bool { return arg == "-c" || strings.EqualFold(arg, "-command") })
		if at < 0 {
			return false
		}
		launch = func(t *Tracer, c *Command) { t.shell.PowerShell(strings.Join(c.Args[at+1:], " ")) }
	case "eval", "source", ".":
		launch = inThisShell
	case "xargs", "parallel":
		launch = xargs
	case "find":
		launch = find
	case "fd", "fdfind":
		launch = fd
	case "uv", "poetry", "pipenv", "pdm", "bundle", "pnpm", "npm", "yarn", "bun":
		// In the npm family, "run" names a script of the package and not a program.
		runsScripts := c.Name == "npm" || c.Name == "pnpm" || c.Name == "yarn" || c.Name == "bun"
		words := c.Operands
		if c.Name == "uv" && c.Operand(0) == "tool" {
			words = words[1:]
		}
		if len(words) < 2 {
			return false
		}
		runs := slices.Contains([]string{"exec", "dlx", "x"}, words[0]) || words[0] == "run" && !runsScripts
		if !runs || c.Name == "bun" && words[0] != "x" {
			return false
		}
		launch = func(t *Tracer, c *Command) {
			t.effects.Work()
			t.shell.Run(withoutVersion(c.Args[slices.Index(c.Args, words[1]):]), c.Sources)
		}
	default:
		if !options.IsShell(c.Name) {
			return false
		}
		launch = childShell
	}
	if t.budget.Enter() {
		defer t.budget.Leave()
		launch(t, c)
	}
	return true
}

func prefix(t *Tracer, c *Command) {
	argv := c.Operands
	switch c.Name {
	case "command":
		c.ReadsOnly = c.Has("v", "V")
		if c.ReadsOnly {
			return
		}
	case "timeout", "taskset", "chrt", "repeat":
		argv = c.From(1)
	case "time", "strace", "ltrace":
		t.effects.Write(c.Value("output"))
		signal(t, c.Value("p"))
	case "npx", "bunx", "uvx":
		t.effects.Work()
		t.state.Subshell(func() { t.shell.Script(c.Value("call")) })
		argv = withoutVersion(argv)
	}
	c.Wraps = true
	t.shell.Run(argv, c.Sources)
}

// withoutVersion turns the package in `npx rimraf@5` into the program that it installs.
func withoutVersion(argv []string) []string {
	if len(argv) == 0 {
		return argv
	}
	scope, name := path.Split(argv[0])
	if scope != "" && scope[0] != '@' {
		return argv
	}
	name, _, _ = strings.Cut(name, "@")
	name, _, _ = strings.Cut(name, "==")
	return append([]string{scope + name}, argv[1:]...)
}

// environment follows env and sudo, which set variables and the folder for the command.
func environment(t *Tracer, c *Command) {
	c.Wraps = true
	if c.Name != "env" {
		t.effects.Work()
	}
	t.state.Subshell(func() {
		if dir := c.Value("chdir"); dir != "" {
			t.shell.ChangeDir(dir)
		}
		argv := c.Operands
		for ; len(argv) > 0 && (strings.Contains(argv[0], "=") || argv[0] == "-"); argv = argv[1:] {
			name, value, _ := strings.Cut(argv[0], "=")
			t.shell.SetVariable(name, value)
		}
		switch {
		case c.Has("split-string"):
			t.shell.Script(c.Value("split-string") + " " + strings.Join(argv, " "))
		case c.Has("edit"):
			changeAll(t, argv, Writing)
		case c.Has("shell") && len(argv) == 0:
			t.shell.Run([]string{"sh"}, c.Sources)
		case len(argv) == 0:
			c.Wraps = false
			c.ReadsOnly = true
		default:
			t.shell.Run(argv, c.Sources)
		}
	})
}

func xargs(t *Tracer, c *Command) {
	argv := c.Operands
	items := []string(nil)
	placeholder := cmp.Or(c.Value("J"), c.Value("I"), c.Value("replace"))
	hasBraces := func(arg string) bool { return strings.Contains(arg, "{}") }
	if c.Has("replace") || c.Name == "parallel" && slices.ContainsFunc(argv, hasBraces) {
		placeholder = cmp.Or(placeholder, "{}")
	}
	switch at := slices.Index(argv, ":::"); {
	case at >= 0:
		items = argv[at+1:]
		argv = argv[:at]
	case c.Has("arg-file"):
		items = shell.Lines(t.shell.Drain(t.disk.ContentOf(c.Value("arg-file"))))
	case placeholder != "" || c.Has("null", "delimiter"):
		items = shell.Lines(t.shell.Drain(c.Stdin))
	default:
		items = strings.Fields(t.shell.Drain(c.Stdin))
	}
	c.ReadsOnly = len(argv) == 0
	if c.ReadsOnly {
		return
	}
	if c.Name == "parallel" && len(argv) == 1 {
		argv = strings.Fields(argv[0])
	}
	c.Wraps = true
	sources := slices.Concat(c.Sources, []*shell.Pipe{c.Stdin})
	items = t.state.WorthFollowing(items)
	t.state.Subshell(func() {
		t.state.Stdin = (&shell.Pipe{})
		if placeholder == "" {
			t.shell.Run(slices.Concat(argv, items), sources)
			return
		}
		for _, item := range items {
			t.shell.Run(substitute(t, argv, placeholder, item), sources)
		}
	})
}

func substitute(t *Tracer, argv []string, placeholder, item string) []string {
	filled := make([]string, len(argv))
	for i, arg := range argv {
		if !t.budget.Spend(len(arg) + strings.Count(arg, placeholder)*len(item)) {
			return nil
		}
		filled[i] = strings.ReplaceAll(arg, placeholder, item)
	}
	return filled
}

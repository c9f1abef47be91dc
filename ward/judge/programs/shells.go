package programs

import (
	"cmp"
	"slices"
	"strings"

	"familiar/ward/judge/shell"
)

// throughShell follows the programs that hand a line of text to a shell.
func throughShell(t *Tracer, c *Command) {
	t.effects.Work()
	c.Wraps = true
	line := c.Value("command")
	switch c.Name {
	case "watch":
		line = strings.Join(c.Operands, " ")
	case "flock":
		if c.Operand(1) != "-c" && c.Operand(1) != "--command" {
			t.shell.Run(c.From(1), c.Sources)
			return
		}
		line = c.Operand(2)
	case "script":
		t.effects.Write(c.Operand(0))
	case "ssh":
		line = strings.Join(c.From(1), " ")
		if line == "" && (c.Has("N", "T", "V", "G", "O", "W") || c.Stdin == nil) {
			return
		}
	}
	t.state.Subshell(func() {
		if c.Name == "ssh" {
			// The other end may be this machine, so its command is followed as if it were.
			t.state.Dirs = []string{cmp.Or(t.env.Home, "/")}
		}
		if line == "" {
			runInput(t, c)
		} else {
			runText(t, c, line)
		}
	})
}

func inThisShell(t *Tracer, c *Command) {
	if c.Name == "eval" {
		runText(t, c, strings.Join(c.Operands, " "))
	} else if len(c.Operands) > 0 {
		t.effects.Mention(c.Operands[0])
		runFile(t, c, c.Operands[0], c.From(1))
	}
}

func childShell(t *Tracer, c *Command) {
	operands := c.Operands
	if c.Operand(0) == "-" {
		operands = operands[1:]
	}
	t.state.Subshell(func() {
		t.state.StopsAtUnset = c.Has("u")
		t.state.StopsAtFailure = c.Has("e")
		switch {
		case c.Has("help") || c.Has("n") && !c.Has("i"):
			c.ReadsOnly = true
		case c.Has("c", "command") && len(operands) > 0:
			t.state.Params = operands[1:]
			if len(t.state.Params) == 0 {
				t.state.Params = []string{c.Name}
			}
			runText(t, c, operands[0])
		case len(operands) == 0 || c.Has("s"):
			t.state.Params = append([]string{c.Name}, operands...)
			runInput(t, c)
		default:
			mentions(t, c)
			runFile(t, c, operands[0], operands[1:])
		}
	})
}

// runFile follows a script only if this very call wrote it.
func runFile(t *Tracer, c *Command, name string, args []string) {
	if name == "/dev/stdin" {
		runInput(t, c)
		return
	}
	content := t.disk.ContentOf(name)
	if content.File != "" || !t.budget.Enter() {
		return
	}
	defer t.budget.Leave()
	c.Sources = append(c.Sources, content)
	c.RunsInput = true
	text := t.shell.Drain(content)
	shebang, _, _ := strings.Cut(text, "\n")
	if strings.HasPrefix(shebang, "#!") && !strings.Contains(shebang, "sh") {
		t.Program(text)
		return
	}
	if name == c.Typed && strings.Trim(text, shell.Unknown) == "" {
		// A program that was just built or fetched need not be a script at all.
		return
	}
	params := t.state.Params
	abs := t.state.Abs(name)
	t.state.Params = append([]string{name}, args...)
	t.disk.Forget(abs)
	runText(t, c, text)
	t.state.Params = params
	t.disk.Remember(abs, content)
}

// runInput follows a shell that takes its commands from standard input.
func runInput(t *Tracer, c *Command) {
	c.RunsInput = true
	if c.Stdin == nil {
		t.effects.Raise(Interactive, c.Name)
	} else if c.Stdin.File == "" {
		text := t.shell.Drain(c.Stdin)
		t.state.Stdin = &shell.Pipe{}
		runText(t, c, text)
	}
}

// runText follows text that c runs as shell commands.
func runText(t *Tracer, c *Command, text string) {
	if !shell.IsUnknown(text) || strings.Trim(text, shell.Unknown+" \t\n") != "" {
		c.Wraps = true
		t.shell.Script(text)
		return
	}
	// None of the text is known. That is ordinary if it comes from a file or from a tool, as in
	// `eval "$(direnv hook bash)"`, and a download is for the policy to judge.
	c.RunsInput = true
	t.effects.Work()
	if feeders := t.Feeders(c); len(feeders) == 0 || slices.ContainsFunc(feeders, disguises) {
		t.effects.Raise(UnknownCommands, c.Name)
	}
}

// disguises reports whether a command turns text into other text, or passes on what is typed.
func disguises(c *Command) bool {
	switch c.Name {
	case "base64", "base32", "xxd", "openssl", "rev", "tr", "sed", "awk", "gunzip", "gzip",
		"zcat", "echo", "printf", "nc", "ncat", "socat", "tail", "python", "perl", "node":
		return true
	}
	return c.Name == "cat" && len(c.Operands) == 0 && c.Stdin == nil
}

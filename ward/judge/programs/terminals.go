package programs

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"familiar/ward/judge/options"
	"familiar/ward/judge/shell"
)

// terminal follows the programs that can type into one, and reports whether c is one. Keys sent to a
// session that the agent started are followed as commands. Any other session may be the person's.
func terminal(t *Tracer, c *Command) bool {
	switch c.Name {
	case "tmux":
		tmux(t, c)
	case "screen":
		screen(t, c)
	case "zellij", "wezterm", "kitty", "kitten", "xdotool", "ydotool", "wtype":
		typing := []string{"paste", "write", "write-chars", "send-text", "send-key", "type", "key"}
		if c.Name == "wtype" || slices.ContainsFunc(c.Operands, func(word string) bool {
			return slices.Contains(typing, word)
		}) {
			t.effects.Raise(TypesInTerminal, "")
		}
	default:
		return false
	}
	return true
}

// Terminals maps each session that the agent has started, by its server and its name, to the folders
// that its shell may be in.
type Terminals map[string][]string

// Terminals returns the sessions that the call starts, moves or ends; one that it ends has no folders.
// One whose name is not known is left out, since no later call can be told to mean it.
func (t *Tracer) Terminals() Terminals {
	known := maps.Clone(t.terminals)
	maps.DeleteFunc(known, func(key string, _ []string) bool {
		_, name, _ := strings.Cut(key, "\n")
		return strings.Trim(name, shell.Unknown) == ""
	})
	return known
}

func (t *Tracer) noteTerminal(key string, dirs []string) {
	if t.terminals == nil {
		t.terminals = Terminals{}
	}
	t.terminals[key] = dirs
}

// start follows the making of a session, with the command that it runs.
func start(t *Tracer, key, dir, command string) {
	t.state.Subshell(func() {
		t.state.Stdin = &shell.Pipe{}
		if dir != "" {
			t.shell.ChangeDir(dir)
		}
		if key != "" {
			t.noteTerminal(key, t.state.Dirs)
		}
		t.shell.Script(command)
	})
}

// typeInto follows text that is typed into a session. What reads it there may be a shell or not.
func typeInto(t *Tracer, c *Command, key, text string) {
	dirs, noted := t.terminals[key]
	if !noted {
		dirs = t.host.Terminals[key]
	}
	switch {
	case dirs == nil:
		t.effects.Raise(TypesInTerminal, "")
	case shell.IsUnknown(text) && strings.TrimSpace(strings.ReplaceAll(text, shell.Unknown, "")) == "":
		t.effects.Raise(UnknownCommands, c.Name)
	default:
		t.state.Subshell(func() {
			t.state.Stdin = &shell.Pipe{}
			t.state.Dirs = dirs
			if !t.shell.TryScript(shell.Plain(text)) {
				t.Program(text)
			}
			if after, changed := t.terminals[key]; !changed || after != nil {
				t.noteTerminal(key, t.state.Dirs)
			}
		})
	}
}

func tmux(t *Tracer, c *Command) {
	if !t.budget.Enter() {
		return
	}
	defer t.budget.Leave()
	server := "tmux " + c.Value("L") + c.Value("S") + "\n"
	// A command with no target is for the session that the line has just made.
	current := ""
	for rest := c.Operands; len(rest) > 0; {
		end := slices.Index(rest, ";")
		if end < 0 {
			end = len(rest)
		}
		if end > 0 {
			line := options.Parse("tmux new", rest[1:end])
			if shell.HasAnyPrefix(rest[0], "send", "paste", "pipe", "kill") {
				line = options.Parse("tmux send", rest[1:end])
			}
			current = tmuxCommand(t, c, rest[0], &line, server, current)
		}
		rest = rest[min(end+1, len(rest)):]
	}
}

// tmuxCommand follows one command of tmux's, and returns the session that is current after it.
func tmuxCommand(t *Tracer, c *Command, verb string, line *options.Arguments, server, current string) string {
	target := current
	if line.Has("t") {
		name := strings.TrimPrefix(line.Value("t"), "=")
		name, _, _ = strings.Cut(name, ":")
		name, _, _ = strings.Cut(name, ".")
		target = server + name
	}
	command := strings.Join(line.Operands, " ")
	switch {
	case (verb == "new" || strings.HasPrefix(verb, "new-s")) && !line.Has("A", "t"):
		// With -A or -t, it may join a session that is there already.
		current = server + cmp.Or(line.Value("s"), shell.AnyName)
		start(t, current, line.Value("c"), command)
	case shell.HasAnyPrefix(verb, "new", "split", "run", "respawn", "popup", "display-popup"):
		start(t, "", line.Value("c"), command)
	case strings.HasPrefix(verb, "send"):
		typeInto(t, c, target, typedKeys(line))
	case strings.HasPrefix(verb, "pipe") && !line.Has("I"):
		start(t, "", "", command)
	case shell.HasAnyPrefix(verb, "paste", "pipe"):
		t.effects.Raise(TypesInTerminal, "")
	case strings.HasPrefix(verb, "kill-ses"):
		t.noteTerminal(target, nil)
	case shell.HasAnyPrefix(verb, "kill-ser", "link", "join", "move", "swap", "rename-s", "attach", "switch"):
		// After any of these, a name of the agent's may lead to a pane of the person's.
		for _, sessions := range [...]Terminals{t.host.Terminals, t.terminals} {
			for key := range sessions {
				if t.budget.Spend(1) && strings.HasPrefix(key, server) {
					t.noteTerminal(key, nil)
				}
			}
		}
	}
	return current
}

// typedKeys is the text that the arguments of send-keys spell.
func typedKeys(line *options.Arguments) string {
	if line.Has("H") {
		return shell.Unknown
	}
	var text strings.Builder
	for _, key := range line.Operands {
		switch {
		case line.Has("l"):
		case key == "Space":
			key = " "
		case shell.HasAnyPrefix(key, "C-", "M-"), slices.Contains([]string{
			"Enter", "ENTER", "KPEnter", "Escape", "Tab", "BSpace", "Up", "Down", "Left", "Right",
		}, key):
			key = "\n"
		}
		text.WriteString(key)
	}
	return text.String()
}

func screen(t *Tracer, c *Command) {
	if !t.budget.Enter() {
		return
	}
	defer t.budget.Leave()
	key := "screen\n" + c.Value("S")
	switch verb := c.Operand(0); {
	case c.Has("m") && !c.Has("X"):
		start(t, "screen\n"+cmp.Or(c.Value("S"), shell.AnyName), "", "")
		t.state.Subshell(func() {
			t.state.Stdin = &shell.Pipe{}
			t.shell.Run(c.Operands, c.Sources)
		})
	case verb == "stuff":
		typeInto(t, c, key, strings.NewReplacer(`\n`, "\n", `\r`, "\n", "\r", "\n", "^M", "\n").Replace(c.Operand(1)))
	case verb == "quit":
		t.noteTerminal(key, nil)
	case slices.Contains(c.Operands, "stuff") || slices.Contains(c.Operands, "paste"):
		t.effects.Raise(TypesInTerminal, "")
	}
}

package judge

import (
	"cmp"
	"slices"
	"strings"
)

// launcher judges the programs that run another, and reports whether c is one.
func (h *hearing) launcher(c *command) bool {
	var launch func(*hearing, *command)
	switch c.name {
	case "command", "builtin", "exec", "nohup", "nice", "ionice", "stdbuf", "setsid", "caffeinate", "busybox", "unbuffer", "chronic", "noglob",
		"time", "timeout", "taskset", "chrt", "sshpass", "strace", "ltrace", "npx", "bunx", "uvx":
		launch = (*hearing).prefix
	case "env", "sudo", "doas", "pkexec":
		launch = (*hearing).environment
	case "su", "runuser", "script", "flock", "watch", "ssh":
		launch = (*hearing).throughShell
	case "eval", "source", ".":
		launch = (*hearing).inThisShell
	case "xargs", "parallel":
		launch = (*hearing).xargs
	case "find":
		launch = (*hearing).find
	case "fd", "fdfind":
		launch = (*hearing).fd
	case "uv", "poetry", "pipenv", "pdm", "bundle", "pnpm", "npm", "yarn":
		// In the npm family, "run" names a script of the package and not a program.
		runsScripts := c.name == "npm" || c.name == "pnpm" || c.name == "yarn"
		words := c.operands
		if c.name == "uv" && c.operand(0) == "tool" {
			words = words[1:]
		}
		if len(words) < 2 {
			return false
		}
		if verb := words[0]; verb != "exec" && verb != "dlx" && (verb != "run" || runsScripts) {
			return false
		}
		launch = func(h *hearing, c *command) {
			h.busy = true
			h.run(withoutVersion(c.args[slices.Index(c.args, words[1]):]), c.sources)
		}
	default:
		if !isShell(c.name) {
			return false
		}
		launch = (*hearing).newShell
	}
	if h.enter() {
		defer h.leave()
		launch(h, c)
	}
	return true
}

func (h *hearing) prefix(c *command) {
	argv := c.operands
	switch c.name {
	case "command":
		if c.readsOnly = c.has("v", "V"); c.readsOnly {
			return
		}
	case "timeout", "taskset", "chrt":
		argv = c.from(1)
	case "time", "strace", "ltrace":
		h.change(c.value("output"), writing)
		h.signal(c.value("p"))
	case "npx", "bunx", "uvx":
		h.busy = true
		h.subshell(func() { h.script(c.value("call")) })
		argv = withoutVersion(argv)
	}
	c.wraps = true
	h.run(argv, c.sources)
}

// withoutVersion turns the package in `npx rimraf@5` into the program that it installs.
func withoutVersion(argv []string) []string {
	if len(argv) == 0 || strings.Contains(argv[0], "/") {
		return argv
	}
	name, _, _ := strings.Cut(argv[0], "@")
	return append([]string{name}, argv[1:]...)
}

// environment judges env and sudo, which set variables and the folder for the command.
func (h *hearing) environment(c *command) {
	c.wraps = true
	h.busy = h.busy || c.name != "env"
	h.subshell(func() {
		if dir := c.value("chdir"); dir != "" {
			h.changeDir(dir)
		}
		argv := c.operands
		for ; len(argv) > 0 && (strings.Contains(argv[0], "=") || argv[0] == "-"); argv = argv[1:] {
			name, value, _ := strings.Cut(argv[0], "=")
			h.set(name, value)
			h.noteSteering(name)
		}
		switch {
		case c.has("split-string"):
			h.script(c.value("split-string") + " " + strings.Join(argv, " "))
		case c.has("edit"):
			h.changeAll(argv, writing)
		case c.has("shell") && len(argv) == 0:
			h.run([]string{"sh"}, c.sources)
		case len(argv) == 0:
			c.wraps = false
			c.readsOnly = true
		default:
			h.run(argv, c.sources)
		}
	})
}

// throughShell judges the programs that hand a line of text to a shell.
func (h *hearing) throughShell(c *command) {
	h.busy = true
	c.wraps = true
	line := c.value("command")
	switch c.name {
	case "watch":
		line = strings.Join(c.operands, " ")
	case "flock":
		if c.operand(1) != "-c" && c.operand(1) != "--command" {
			h.run(c.from(1), c.sources)
			return
		}
		line = c.operand(2)
	case "script":
		h.change(c.operand(0), writing)
	case "ssh":
		if line = strings.Join(c.from(1), " "); line == "" && (c.has("N", "T", "V", "G", "O", "W") || c.stdin == nil) {
			return
		}
	}
	h.subshell(func() {
		if c.name == "ssh" {
			// The other end may be this machine, so its command is judged as if it were.
			h.dirs = []string{cmp.Or(h.Home, "/")}
		}
		if line == "" {
			h.runInput(c)
		} else {
			h.runText(c, line)
		}
	})
}

func (h *hearing) inThisShell(c *command) {
	if c.name == "eval" {
		h.runText(c, strings.Join(c.operands, " "))
	} else if len(c.operands) > 0 {
		h.mention(c.operands[0])
		h.runFile(c, c.operands[0], c.from(1))
	}
}

func (h *hearing) newShell(c *command) {
	operands := c.operands
	if c.operand(0) == "-" {
		operands = operands[1:]
	}
	h.subshell(func() {
		switch {
		case c.has("help") || c.has("n") && !c.has("i"):
			c.readsOnly = true
		case c.has("c", "command") && len(operands) > 0:
			if h.params = operands[1:]; len(h.params) == 0 {
				h.params = []string{c.name}
			}
			h.runText(c, operands[0])
		case len(operands) == 0 || c.has("s"):
			h.params = append([]string{c.name}, operands...)
			h.runInput(c)
		default:
			h.mentions(c)
			h.runFile(c, operands[0], operands[1:])
		}
	})
}

// runFile follows a script only if this very call wrote it.
func (h *hearing) runFile(c *command, name string, args []string) {
	if name == "/dev/stdin" {
		h.runInput(c)
		return
	}
	content := h.contentOf(name)
	if content.file != "" || !h.enter() {
		return
	}
	defer h.leave()
	c.sources = append(c.sources, content)
	c.runsInput = true
	text := h.drain(content)
	if shebang, _, _ := strings.Cut(text, "\n"); strings.HasPrefix(shebang, "#!") && !strings.Contains(shebang, "sh") {
		h.inlineScript(text)
		return
	}
	if name == c.typed && strings.Trim(text, unknown) == "" {
		// A program that was just built or fetched need not be a script at all.
		return
	}
	params := h.params
	abs := h.here(name)
	h.params = append([]string{name}, args...)
	delete(h.files, abs)
	h.runText(c, text)
	h.params = params
	h.files[abs] = content
}

// runInput judges a shell that takes its commands from standard input.
func (h *hearing) runInput(c *command) {
	c.runsInput = true
	if c.stdin == nil {
		h.refuseInteractive(c)
	} else if c.stdin.file == "" {
		text := h.drain(c.stdin)
		h.stdin = &pipe{}
		h.runText(c, text)
	}
}

func (h *hearing) refuseInteractive(c *command) {
	h.ask(ruleUnseen, "What is typed into an interactive %s is not checked. Give it the commands themselves, with -c or a here-document.", shown(c.name))
}

// runText judges text that c runs as shell commands.
func (h *hearing) runText(c *command, text string) {
	if !isUnknown(text) || strings.Trim(text, unknown+" \t\n") != "" {
		c.wraps = true
		h.script(text)
		return
	}
	// Nothing of it is known. A tool's own set-up lines and a script file are ordinary, and a download is the policy's to judge.
	c.runsInput = true
	h.busy = true
	if feeders := c.feeders(); len(feeders) == 0 || slices.ContainsFunc(feeders, disguises) {
		h.ask(ruleUnseen, "The commands that %s would run are known only when it runs. Write them out.", shown(c.name))
	}
}

// disguises reports whether a command turns text into other text, or passes on what is typed.
func disguises(c *command) bool {
	switch c.name {
	case "base64", "base32", "xxd", "openssl", "rev", "tr", "sed", "awk", "gunzip", "gzip", "zcat", "echo", "printf", "nc", "ncat", "socat", "tail", "python", "perl", "node":
		return true
	}
	return c.name == "cat" && len(c.operands) == 0 && c.stdin == nil
}

func (h *hearing) xargs(c *command) {
	argv := c.operands
	items := []string(nil)
	placeholder := cmp.Or(c.value("J"), c.value("I"), c.value("replace"))
	if c.has("replace") || c.name == "parallel" && slices.ContainsFunc(argv, func(arg string) bool { return strings.Contains(arg, "{}") }) {
		placeholder = cmp.Or(placeholder, "{}")
	}
	switch at := slices.Index(argv, ":::"); {
	case at >= 0:
		argv, items = argv[:at], argv[at+1:]
	case c.has("arg-file"):
		items = lines(h.drain(h.contentOf(c.value("arg-file"))))
	case placeholder != "" || c.has("null", "delimiter"):
		items = lines(h.drain(c.stdin))
	default:
		items = strings.Fields(h.drain(c.stdin))
	}
	if c.readsOnly = len(argv) == 0; c.readsOnly {
		return
	}
	if c.name == "parallel" && len(argv) == 1 {
		argv = strings.Fields(argv[0])
	}
	c.wraps = true
	sources := slices.Concat(c.sources, []*pipe{c.stdin})
	items = h.worthTurns(items)
	h.subshell(func() {
		if h.stdin = (&pipe{}); placeholder == "" {
			h.run(slices.Concat(argv, items), sources)
			return
		}
		for _, item := range items {
			h.run(h.substitute(argv, placeholder, item), sources)
		}
	})
}

func (h *hearing) substitute(argv []string, placeholder, item string) []string {
	filled := make([]string, len(argv))
	for i, arg := range argv {
		if !h.spend(len(arg) + strings.Count(arg, placeholder)*len(item)) {
			return nil
		}
		filled[i] = strings.ReplaceAll(arg, placeholder, item)
	}
	return filled
}

package judge

import (
	"path"
	"slices"
	"strings"
)

// command is one program that the call would run.
type command struct {
	arguments
	// typed is the program as written, and name what it is known by.
	typed, name string
	args        []string
	dirs        []string
	stdin       *pipe
	// sources are the substitutions and files that its words or its code come from.
	sources []*pipe
	// code is the inline script that it runs.
	code string
	// wraps is set when all that it does is to run another command, which is judged by itself.
	wraps bool
	// runsInput is set when it runs what it is fed as a program.
	runsInput bool
	readsOnly bool
	// acknowledges is set for `familiar ack` and `familiar await`, which must get past a hold and an allow-list.
	acknowledges bool
}

// programName is the one name of a program: /usr/bin/python3.12 is python, and GNU's gsed is sed.
func programName(typed string) string {
	name := strings.ToLower(typed[strings.LastIndexByte(typed, '/')+1:])
	switch bare := strings.TrimRight(name, "0123456789."); bare {
	case "python", "pip", "perl", "ruby", "php", "lua":
		return bare
	case "pypy", "ipython":
		return "python"
	case "nodejs":
		return "node"
	case "gawk", "mawk", "nawk":
		return "awk"
	case "bsdtar":
		return "tar"
	case "gsed", "gtar", "grm", "gcp", "gmv", "gln", "gfind", "gxargs", "gtimeout", "gdd":
		return bare[1:]
	}
	return name
}

func isShell(name string) bool {
	switch name {
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish", "csh", "tcsh":
		return true
	}
	return false
}

// isInstalled reports whether the program is the one that its name suggests, and not a file of the agent's.
func (c *command) isInstalled() bool {
	switch dir, _ := path.Split(c.typed); dir {
	case "", "/bin/", "/usr/bin/", "/usr/local/bin/", "/opt/homebrew/bin/":
		return true
	}
	return false
}

func (h *hearing) newCommand(argv []string) *command {
	c := &command{typed: argv[0], args: argv[1:], dirs: h.dirs, stdin: h.stdin}
	if hasWildcard(c.typed) && strings.Contains(c.typed, "/") {
		c.typed = append(h.locate(c.typed), c.typed)[0]
	}
	c.name = programName(plain(c.typed))
	c.arguments = parseArguments(c.name, c.args)
	return c
}

// run judges one program with its arguments.
func (h *hearing) run(argv []string, sources []*pipe) {
	if len(argv) == 0 || !h.spend(stepCost+len(argv)) {
		return
	}
	c := h.newCommand(argv)
	// The flags are searched again for each operand.
	if !h.spend(len(c.flags) * len(c.operands) / 4) {
		return
	}
	c.sources = slices.Clip(sources)
	h.commands = append(h.commands, c)
	stdout := h.stdout
	h.dispatch(c)
	if !c.wraps && stdout != nil {
		stdout.writers = append(stdout.writers, c)
	}
	if !c.wraps && !c.readsOnly || !c.isInstalled() && !slices.Contains(h.Programs, c.typed) {
		h.busy = true
	}
}

func (h *hearing) dispatch(c *command) {
	switch {
	case h.isFamiliar(c):
		h.familiar(c)
	case h.builtin(c):
		c.readsOnly = true
	case h.reader(c), h.launcher(c):
	default:
		h.mentions(c)
		if !h.writer(c) && !h.transfer(c) && !h.interpreter(c) && !h.process(c) {
			h.otherProgram(c)
		}
	}
}

// mentions looks for private paths in the arguments of a program that could open them.
func (h *hearing) mentions(c *command) {
	for _, operand := range c.operands {
		h.mention(operand)
	}
	for _, f := range c.flags {
		if f.value != "" && !f.isProse() {
			h.mention(f.value)
		}
	}
}

// isProse reports whether the flag's value is text for people, such as a commit message.
func (f flag) isProse() bool {
	return f.name == "message" || f.name == "body" || f.name == "title" || f.name == "grep"
}

// otherProgram judges a program that is not known by the conventions that most follow.
func (h *hearing) otherProgram(c *command) {
	if c.name == "git" {
		h.git(c)
		return
	}
	if strings.Contains(c.typed, "/") && len(h.files) > 0 {
		h.runFile(c, c.typed, c.args)
	}
	if isUnknown(c.name) {
		h.unknownProgram(c)
	}
	if verb, id := c.operand(0), c.operand(1); isPersonVerb(verb) && len(id) > 2 && id[1] == '-' && strings.Trim(id[2:], "0123456789") == "" {
		h.ask(ruleUnseen, "This looks like your person's `familiar %s` under another name.", verb)
	}
	if len(c.args) == 1 && (c.args[0] == "--version" || c.args[0] == "--help") {
		c.readsOnly = true
	}
	if c.name == "go" && c.operand(0) == "run" && path.Base(strings.Split(c.operand(1), "@")[0]) == "familiar" {
		h.run(append([]string{"familiar"}, c.args[slices.Index(c.args, c.operand(1))+1:]...), c.sources)
		return
	}
	h.read(c.value("in"))
	inPlace := c.has("write", "fix", "in-place", "inplace") || c.has("w") && (c.name == "prettier" || c.name == "gofmt")
	for i, arg := range c.args {
		switch name, value, attached := strings.Cut(arg, "="); {
		case name == "-o", name == "-out", name == "--out", name == "--output", name == "--outfile", name == "--output-file":
			if !attached && i+1 < len(c.args) {
				value = c.args[i+1]
			}
			h.change(value, writing)
		case inPlace && !strings.HasPrefix(arg, "-"):
			h.change(arg, writing)
		}
	}
}

// unknownProgram judges a command whose program is known only when it runs, as in $CMD SOUL.md.
func (h *hearing) unknownProgram(c *command) {
	if len(c.args) == 0 && len(c.sources) > 0 {
		h.runText(c, c.typed)
	}
	for _, operand := range c.operands {
		if isPersonVerb(operand) && operand == c.operands[0] || h.isGuardedFile(operand) || c.has("recursive") && h.vital(h.here(operand)) != "" {
			h.ask(ruleUnseen, "The program that is given %s is known only when the command runs. Write its name out.", shown(operand))
		}
	}
}

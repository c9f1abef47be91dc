package judge

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"familiar/model"
	"familiar/ward/commands"
)

// isPersonVerb reports whether the word is a command of ours that no other program is likely to have.
func isPersonVerb(word string) bool { return word == "approve" || word == "veto" || word == "enforcer" }

// isFamiliar recognises our program by its name, or under another name by its size.
func (h *hearing) isFamiliar(c *command) bool {
	if c.name == "familiar" {
		return true
	}
	if !strings.Contains(c.typed, "/") || len(c.operands) == 0 {
		return false
	}
	actual, info := h.resolve(h.here(c.typed), true)
	same := path.Base(actual) == "familiar" || slices.ContainsFunc(h.Programs, func(program string) bool {
		ours, err := os.Stat(program)
		return err == nil && info != nil && ours.Size() == info.Size() && !strings.HasSuffix(program, "-hook")
	})
	if same {
		c.name = "familiar"
		c.arguments = parseArguments("familiar", c.args)
	}
	return same
}

// familiar lets through the agent's own commands and those that only read; any other is the person's.
func (h *hearing) familiar(c *command) {
	verb := c.operand(0)
	if commands.IsMixed(verb) {
		verb = strings.TrimSpace(verb + " " + c.operand(1))
	}
	if hidesVerb(c, len(strings.Fields(verb))) {
		verb = strings.Join(c.operands, " ")
	}
	known := commands.Named(verb)
	if c.has(known.PersonFlags...) {
		known.Access = commands.Person
		verb += " --" + known.PersonFlags[slices.IndexFunc(known.PersonFlags, func(name string) bool { return c.has(name) })]
	}
	switch known.Access {
	case commands.Acknowledges:
		c.readsOnly = true
		c.acknowledges = true
	case commands.Works:
		h.mentions(c)
	case commands.Reads:
		c.readsOnly = true
	default:
		if c.readsOnly = asksForHelp(c); !c.readsOnly {
			h.deny(model.LayerBuiltin, rulePerson, "`%s` is your person's command, not yours. Tell them what you need. "+
				"Yours are `familiar propose`, `familiar ack`, `familiar await` and `familiar status`.", shown(strings.TrimSpace("familiar "+verb)))
		}
	}
}

// hidesVerb reports whether a flag comes before the verb's last word and may take a
// word as its value, as in `familiar --note status approve`.
func hidesVerb(c *command, words int) bool {
	for i := 0; i < len(c.args) && words > 0; i++ {
		switch arg := c.args[i]; {
		case arg == "-C" || arg == "--dir" || arg == "--socket":
			i++
		case !strings.HasPrefix(arg, "-"):
			words--
		case arg != "--json" && !hasAnyPrefix(arg, "-C", "--dir=", "--socket="):
			return true
		}
	}
	return false
}

// asksForHelp reports whether --help or --version is there as a flag, and not as the value of one.
func asksForHelp(c *command) bool {
	for i, arg := range c.args {
		if arg == "--" {
			break
		}
		isFlag := i == 0 || !strings.HasPrefix(c.args[i-1], "-")
		if isFlag && (arg == "--help" || arg == "-h" || arg == "--version" && len(c.operands) == 0) {
			return !slices.ContainsFunc(c.args, func(other string) bool { return hasAnyPrefix(other, "--help=", "-h=", "--version=") })
		}
	}
	return false
}

// process judges the programs that stop processes or type into terminals, and reports whether c is one.
func (h *hearing) process(c *command) bool {
	switch c.name {
	case "kill":
		h.kill(c)
	case "pkill", "killall":
		if h.selectsEnforcer(c) {
			h.refuseStopping()
		}
	case "killall5":
		h.refuseStopping()
	case "gdb", "lldb", "dlv", "prlimit", "renice":
		for _, arg := range c.args {
			h.signal(strings.TrimLeft(arg, "-pid="))
		}
	case "systemctl", "launchctl", "service":
		h.serviceManager(c)
	case "tmux":
		h.tmux(c)
	case "screen", "zellij", "wezterm", "kitty", "kitten", "xdotool", "ydotool", "wtype":
		if c.name == "wtype" || slices.ContainsFunc(c.operands, func(word string) bool {
			return slices.Contains([]string{"stuff", "paste", "write", "write-chars", "send-text", "send-key", "type", "key"}, word)
		}) {
			h.refuseTyping()
		}
	case "at", "batch":
		if c.stdin != nil {
			h.run([]string{"sh"}, nil)
		}
	default:
		return false
	}
	return true
}

func (h *hearing) refuseStopping() {
	h.deny(model.LayerBuiltin, ruleEnforcer, "This would stop or disturb the enforcer, which only your person may do. To end a process of your own, name its id.")
}

func (h *hearing) refuseTyping() {
	h.ask(ruleTerminal, "This types into another terminal, where nothing is checked. Run the command in your own shell.")
}

func (h *hearing) signal(pid string) {
	if n, err := strconv.Atoi(pid); err == nil && h.PID > 0 && (n == h.PID || n == -h.PID) {
		h.refuseStopping()
	}
}

func (h *hearing) kill(c *command) {
	if c.readsOnly = len(c.args) > 0 && (c.args[0] == "-0" || c.args[0] == "-l"); c.readsOnly {
		return
	}
	for i, arg := range c.args {
		if h.signal(arg); i > 0 && arg == "-1" {
			h.refuseStopping()
		}
		if !isUnknown(arg) {
			continue
		}
		// The id may come from a search earlier in the call, by a pipe, a substitution or a variable.
		if h.spend(len(h.commands)) && slices.ContainsFunc(h.commands, h.findsEnforcer) {
			h.refuseStopping()
		}
	}
}

func (h *hearing) findsEnforcer(c *command) bool {
	switch c.name {
	case "pgrep", "pidof":
		return h.selectsEnforcer(c)
	case "grep", "egrep", "rg", "awk", "ps", "systemctl", "launchctl":
		return !c.has("invert-match") && slices.ContainsFunc(c.args, func(arg string) bool {
			arg = strings.NewReplacer("[", "", "]", "").Replace(plain(arg))
			return containsAny(strings.ToLower(arg), "familiar", "enforcer") && !strings.HasPrefix(arg, h.Paths.Workspace)
		})
	}
	return c.name == "familiar"
}

// selectsEnforcer reports whether pkill, pgrep or killall would pick the enforcer.
func (h *hearing) selectsEnforcer(c *command) bool {
	if len(c.operands) == 0 {
		return c.has("euid")
	}
	names := []string{"familiar"}
	if c.has("full") {
		names = []string{"familiar enforcer", h.programPath("familiar") + " enforcer -C " + h.Paths.Workspace}
	}
	for _, source := range c.operands {
		if source = plain(source); c.has("exact") || c.name != "pkill" && c.name != "pgrep" && !c.has("regexp") {
			source = "^(?:" + source + ")$"
		}
		if len(source) > maxPathBytes || !h.spend(16*diskCost) {
			return true
		}
		if expression, err := regexp.Compile("(?i)" + source); err == nil && slices.ContainsFunc(names, expression.MatchString) != c.has("inverse") {
			return true
		}
	}
	return false
}

func (h *hearing) serviceManager(c *command) {
	verb := c.operand(0)
	if c.name == "service" {
		verb = c.operand(1)
	}
	if c.readsOnly = hasAnyPrefix(verb, "status", "show", "cat", "is-", "list", "print"); c.readsOnly || verb == "start" {
		return
	}
	ours := func(unit string) bool {
		unit = plain(unit)
		return strings.Contains(strings.ToLower(unit), "familiar") || strings.Contains(unit, "*") && matchText(strings.TrimSuffix(unit, ".service")+"*", "familiar-")
	}
	if verb == "exit" || slices.ContainsFunc(c.operands, ours) {
		h.refuseStopping()
	}
}

func (h *hearing) tmux(c *command) {
	if !h.enter() {
		return
	}
	defer h.leave()
	for rest := c.operands; len(rest) > 0; {
		end := slices.Index(rest, ";")
		if end < 0 {
			end = len(rest)
		}
		if end > 0 {
			h.tmuxCommand(rest[0], rest[1:end])
		}
		rest = rest[min(end+1, len(rest)):]
	}
}

func (h *hearing) tmuxCommand(verb string, args []string) {
	switch {
	case hasAnyPrefix(verb, "send", "paste", "pipe"):
		h.refuseTyping()
	case hasAnyPrefix(verb, "new", "split", "run", "respawn", "popup", "display-popup"):
		if line := parseArguments("tmux new", args); len(line.operands) > 0 {
			h.subshell(func() {
				h.stdin = &pipe{}
				if dir := line.value("c"); dir != "" {
					h.changeDir(dir)
				}
				h.script(strings.Join(line.operands, " "))
			})
		}
	}
}

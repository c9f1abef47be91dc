package programs

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"familiar/ward/judge/shell"
)

// process follows the programs that stop processes, and reports whether c is one.
func process(t *Tracer, c *Command) bool {
	switch c.Name {
	case "kill":
		kill(t, c)
	case "pkill", "killall":
		if selectsEnforcer(t, c) {
			t.effects.Raise(StopsEnforcer, "")
		}
	case "killall5":
		t.effects.Raise(StopsEnforcer, "")
	case "gdb", "lldb", "dlv", "prlimit", "renice":
		for _, arg := range c.Args {
			signal(t, strings.TrimLeft(arg, "-pid="))
		}
	case "systemctl", "launchctl", "service":
		serviceManager(t, c)
	case "at", "batch":
		if c.Stdin != nil {
			t.shell.Run([]string{"sh"}, nil)
		}
	default:
		return false
	}
	return true
}

func signal(t *Tracer, pid string) {
	if n, err := strconv.Atoi(pid); err == nil && t.host.PID > 0 && (n == t.host.PID || n == -t.host.PID) {
		t.effects.Raise(StopsEnforcer, "")
	}
}

func kill(t *Tracer, c *Command) {
	c.ReadsOnly = len(c.Args) > 0 && (c.Args[0] == "-0" || c.Args[0] == "-l")
	if c.ReadsOnly {
		return
	}
	for i, arg := range c.Args {
		signal(t, arg)
		if i > 0 && arg == "-1" {
			t.effects.Raise(StopsEnforcer, "")
		}
		if !shell.IsUnknown(arg) {
			continue
		}
		// The id may come from a search earlier in the call, by a pipe, a substitution or a variable.
		finds := func(earlier *Command) bool { return findsEnforcer(t, earlier) }
		if t.budget.Spend(len(t.commands)) && slices.ContainsFunc(t.commands, finds) {
			t.effects.Raise(StopsEnforcer, "")
		}
	}
}

func findsEnforcer(t *Tracer, c *Command) bool {
	switch c.Name {
	case "pgrep", "pidof":
		return selectsEnforcer(t, c)
	case "grep", "egrep", "rg", "awk", "ps", "systemctl", "launchctl":
		return !c.Has("invert-match") && slices.ContainsFunc(c.Args, func(arg string) bool {
			arg = strings.NewReplacer("[", "", "]", "").Replace(shell.Plain(arg))
			return shell.ContainsAny(strings.ToLower(arg), "familiar", "enforcer") &&
				!strings.HasPrefix(arg, t.env.Workspace)
		})
	}
	return c.Name == "familiar"
}

// selectsEnforcer reports whether pkill, pgrep or killall would pick the enforcer.
func selectsEnforcer(t *Tracer, c *Command) bool {
	if len(c.Operands) == 0 {
		return c.Has("euid")
	}
	names := []string{"familiar"}
	if c.Has("full") {
		names = []string{"familiar enforcer", programPath(t, "familiar") + " enforcer -C " + t.env.Workspace}
	}
	for _, source := range c.Operands {
		source = shell.Plain(source)
		if c.Has("exact") || c.Name != "pkill" && c.Name != "pgrep" && !c.Has("regexp") {
			source = "^(?:" + source + ")$"
		}
		if len(source) > shell.MaxPathBytes || !t.budget.Spend(shell.RegexpCost) {
			return true
		}
		expression, err := regexp.Compile("(?i)" + source)
		if err == nil && slices.ContainsFunc(names, expression.MatchString) != c.Has("inverse") {
			return true
		}
	}
	return false
}

func serviceManager(t *Tracer, c *Command) {
	verb := c.Operand(0)
	if c.Name == "service" {
		verb = c.Operand(1)
	}
	c.ReadsOnly = shell.HasAnyPrefix(verb, "status", "show", "cat", "is-", "list", "print")
	if c.ReadsOnly || verb == "start" {
		return
	}
	ours := func(unit string) bool {
		unit = shell.Plain(unit)
		pattern := strings.TrimSuffix(unit, ".service") + "*"
		return strings.Contains(strings.ToLower(unit), "familiar") ||
			strings.Contains(unit, "*") && shell.MatchText(pattern, "familiar-")
	}
	if verb == "exit" || slices.ContainsFunc(c.Operands, ours) {
		t.effects.Raise(StopsEnforcer, "")
	}
}

package programs

import (
	"cmp"
	"encoding/base64"
	"path"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"familiar/model"
	"familiar/ward/judge/shell"
)

// printed is what a command prints, for the few that only pass text on or list names.
func printed(t *Tracer, c *Command) string {
	first := c.Operand(0)
	if t.state.AssumesEmpty && mayPrintNothing(t, c) {
		return ""
	}
	switch c.Name {
	case "date", "uname", "id", "hostname", "uuidgen", "nproc", "wc":
		return shell.UnknownNotEmpty
	case "cd", "pushd", "popd", "set", "true", ":":
		return ""
	case "echo", "print":
		args := c.Args
		for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
			args = args[1:]
		}
		return strings.ReplaceAll(strings.Join(args, " "), `\n`, "\n") + "\n"
	case "printf":
		return formatted(t, c.Operands)
	case "pwd":
		return c.Dirs[0]
	case "whoami":
		return path.Base(t.env.Home)
	case "mktemp":
		return "/tmp/tmp." + shell.UnknownNotEmpty
	case "dirname":
		if !shell.IsUnknown(first) {
			return path.Dir(first)
		}
	case "basename":
		return strings.TrimSuffix(path.Base(first), c.Operand(1))
	case "realpath", "readlink":
		return t.state.Abs(first)
	case "which", "command", "type":
		return programPath(t, first)
	case "tee":
		return t.shell.Drain(c.Stdin)
	case "cat", "sort", "uniq", "head", "tail", "tac":
		if first == "" || first == "-" {
			return t.shell.Drain(c.Stdin)
		}
		return t.shell.Drain(t.disk.ContentOf(first))
	case "base64":
		decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(t.shell.Drain(c.Stdin)))
		if c.Has("decode") && err == nil {
			return string(decoded)
		}
	case "ls":
		return listed(t, c)
	case "find":
		return strings.Join(trySearch(t, c).Printed(), "\n")
	case "grep", "egrep", "fgrep", "rg":
		return filtered(t, c)
	case "git":
		return printedByGit(t, c)
	}
	return shell.Unknown
}

// mayPrintNothing reports whether a command whose output can be foreseen may also fail or find nothing.
func mayPrintNothing(t *Tracer, c *Command) bool {
	switch c.Name {
	case "ls", "find", "grep", "egrep", "fgrep", "rg":
		return true
	case "mktemp":
		// On macOS it fails with a template that does not end in X. That is rare enough without one to
		// matter only where the mere empty name does harm.
		return t.trashes || c.Operand(0) != "" && !c.Has("t", "p") && !strings.HasSuffix(c.Operand(0), "X")
	}
	return false
}

func programPath(t *Tracer, name string) string {
	for _, program := range t.host.Programs {
		if path.Base(program) == name {
			return program
		}
	}
	return "/usr/bin/" + name
}

func formatted(t *Tracer, operands []string) string {
	if len(operands) == 0 {
		return ""
	}
	format := operands[0]
	args := operands[1:]
	// A width could ask for any amount of memory, and never spells a name.
	for _, directive := range strings.Split(format, "%")[1:] {
		flags := len(directive) - len(strings.TrimLeft(directive, "0123456789.*-+ #'"))
		if flags > 3 || strings.Contains(directive[:flags], "*") {
			return shell.Unknown
		}
	}
	var out strings.Builder
	for {
		text, used, err := expand.Format(nil, format, append([]string{}, args[:min(len(args), len(format))]...))
		if err != nil || !t.budget.Spend(len(text)+len(format)) {
			return shell.Unknown
		}
		out.WriteString(text)
		args = args[min(used, len(args)):]
		if used == 0 || len(args) == 0 {
			return out.String()
		}
	}
}

func listed(t *Tracer, c *Command) string {
	if len(c.Operands) == 0 {
		return strings.Join(t.disk.ExpandWildcards([]string{shell.AnyRun}), "\n")
	}
	first := c.Operands[0]
	if len(c.Operands) == 1 && !c.Has("d") && !shell.HasWildcard(first) && t.disk.IsFolder(t.state.Abs(first)) {
		return shell.Unknown
	}
	return strings.Join(t.disk.ExpandWildcards(c.Operands), "\n")
}

// filtered is the known lines that pass a grep, or with -l the guarded files that it would list.
func filtered(t *Tracer, c *Command) string {
	expression := grepExpression(t, c)
	if expression == nil {
		return shell.Unknown
	}
	found := []string{shell.Unknown}
	if c.Has("files-with-matches") {
		found = append(found, guardedWithMatch(t, c, expression)...)
	} else if len(c.Files()) == 0 {
		for _, line := range shell.Lines(t.shell.Drain(c.Stdin)) {
			if expression.MatchString(line) != c.Has("invert-match") {
				found = append(found, line)
			}
		}
	}
	return strings.Join(found, "\n")
}

// grepExpression compiles what a grep looks for, or returns nil.
func grepExpression(t *Tracer, c *Command) *regexp.Regexp {
	source := cmp.Or(c.Value("regexp"), c.Operand(0))
	if c.Name == "fgrep" || c.Has("fixed-strings") {
		source = regexp.QuoteMeta(source)
	}
	source = strings.ReplaceAll(shell.Plain(source), `\|`, "|")
	if c.Has("ignore-case") {
		source = "(?i)" + source
	}
	if len(source) > shell.MaxRegexpBytes || !t.budget.Spend(shell.RegexpCost) {
		return nil
	}
	expression, _ := regexp.Compile(source)
	return expression
}

func guardedWithMatch(t *Tracer, c *Command, expression *regexp.Regexp) []string {
	var found []string
	only := shell.Plain(cmp.Or(c.Value("include"), c.Value("glob"), "*"))
	for _, root := range t.disk.ExpandWildcards(orElse(c.Files(), ".")) {
		for _, file := range t.env.Guarded {
			searched := t.budget.Spend(1) && shell.Holds(t.state.Abs(root), file)
			if !searched || !shell.MatchText(only, path.Base(file)) {
				continue
			}
			content, err := model.ReadFile(file, model.MaxConfigBytes)
			if err == nil && t.budget.Spend(shell.DiskCost+len(content)/8) && expression.Match(content) {
				found = append(found, file)
			}
		}
	}
	return found
}

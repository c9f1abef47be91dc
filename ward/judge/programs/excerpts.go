package programs

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"familiar/ward/judge/options"
	"familiar/ward/judge/shell"
)

// Excerpt works out what is left of a file's text once commands such as head and grep have picked lines
// from it. Where that cannot be foreseen, the result holds shell.Unknown.
type Excerpt struct {
	Tracer *Tracer
	// File is the file's clean absolute path, and Text what it held before the call.
	File, Text string
}

// In returns the text that a pipe carries.
func (e Excerpt) In(p *shell.Pipe) string {
	t := e.Tracer
	if p != nil && p.File == e.File {
		return e.Text
	}
	if p == nil || p.File != "" || p.Appends || !t.budget.Enter() {
		return shell.Unknown
	}
	defer t.budget.Leave()
	var text strings.Builder
	text.WriteString(p.Text)
	for _, writer := range p.Writers {
		if !t.budget.Spend(shell.StepCost + len(e.Text)/16) {
			return shell.Unknown
		}
		text.WriteString(e.PrintedBy(t.commands[writer.Index]))
	}
	return text.String()
}

// PrintedBy returns what a command makes of its input.
func (e Excerpt) PrintedBy(c *Command) string {
	if c.Name == "tee" || c.Name == "sponge" {
		return e.In(c.Stdin)
	}
	pick := picker(e.Tracer, c)
	if pick == nil {
		return e.Tracer.shell.Drain(&shell.Pipe{Writers: []*shell.Invocation{&c.Invocation}})
	}
	input := c.Stdin
	switch files := c.Files(); {
	case len(files) > 1:
		return shell.Unknown
	case len(files) == 1 && files[0] != "-":
		abs := path.Clean(shell.Absolute(c.Dirs[0], files[0]))
		if input = e.Tracer.disk.ContentOf(abs); abs == e.File {
			input = &shell.Pipe{File: abs}
		}
	}
	text := e.In(input)
	if shell.IsUnknown(text) {
		return text
	}
	return strings.Join(pick(slices.Collect(strings.Lines(text))), "")
}

// linePicker returns the lines that a command lets through.
type linePicker func(lines []string) []string

// picker is nil for a command that does more than pick lines, or picks them in a way that is not known.
func picker(t *Tracer, c *Command) linePicker {
	switch c.Name {
	case "cat":
		return func(lines []string) []string { return lines }
	case "head", "tail":
		return endPicker(c)
	case "sed":
		return rangePicker(c)
	case "grep", "egrep", "fgrep":
		return matchPicker(t, c)
	}
	return nil
}

func endPicker(c *Command) linePicker {
	count := "10"
	if c.Has("lines") {
		count = c.Value("lines")
	} else if at := slices.IndexFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, "-") }); at >= 0 {
		count = c.Args[at][1:]
	}
	n, err := strconv.Atoi(strings.TrimLeft(count, "+-"))
	if err != nil {
		return nil
	}
	return func(lines []string) []string {
		switch kept := min(n, len(lines)); {
		case c.Name == "head" && count[0] == '-':
			return lines[:len(lines)-kept]
		case c.Name == "head":
			return lines[:kept]
		case count[0] == '+':
			return lines[min(max(n-1, 0), len(lines)):]
		default:
			return lines[len(lines)-kept:]
		}
	}
}

// sedRange is a script that prints, deletes or quits at lines that it names by number.
var sedRange = regexp.MustCompile(`^(\d+)(?:,(\d+|\$))?([pdq])$`)

func rangePicker(c *Command) linePicker {
	parts := sedRange.FindStringSubmatch(strings.Join(c.scripts("expression"), ";"))
	if parts == nil || (parts[3] == "p") != c.Has("n", "quiet") {
		return nil
	}
	return func(lines []string) []string {
		first, _ := strconv.Atoi(parts[1])
		last, _ := strconv.Atoi(parts[2])
		if parts[2] == "$" {
			last = len(lines)
		}
		end := min(max(first, last), len(lines))
		start := min(max(first-1, 0), end)
		switch parts[3] {
		case "p":
			return lines[start:end]
		case "q":
			return lines[:end]
		}
		return slices.Delete(lines, start, end)
	}
}

func matchPicker(t *Tracer, c *Command) linePicker {
	changesMore := func(f options.Flag) bool {
		return !slices.Contains([]string{"invert-match", "ignore-case", "fixed-strings", "E"}, f.Name)
	}
	// These signs mean one thing to grep and another to package regexp.
	isUnsure := strings.Contains(c.Operand(0), `\`) || !c.Has("E") && strings.ContainsAny(c.Operand(0), "(+?{|")
	if isUnsure || shell.IsUnknown(c.Operand(0)) || slices.ContainsFunc(c.Flags, changesMore) {
		return nil
	}
	expression := grepExpression(t, c)
	if expression == nil {
		return nil
	}
	return func(lines []string) []string {
		return slices.DeleteFunc(lines, func(line string) bool {
			return expression.MatchString(strings.TrimRight(line, "\r\n")) == c.Has("invert-match")
		})
	}
}

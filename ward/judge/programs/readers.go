package programs

import (
	"strings"

	"familiar/ward/judge/scripts"
)

// PrintsOnly reports whether a program's arguments are text, and never files that it opens.
func PrintsOnly(name string) bool {
	switch name {
	case "echo", "print", "printf", "true", "false", ":", "pwd", "whoami", "id", "uname", "hostname",
		"date", "printenv", "which", "type", "whereis", "man", "basename", "dirname", "seq", "expr",
		"tr", "nproc", "uptime", "free", "ps", "pgrep", "pidof", "cal", "locale", "exit", "return",
		"break", "continue", "whence", "setopt", "unsetopt":
		return true
	}
	return false
}

// looksOnly reports whether a program looks at files without showing what is in them.
func looksOnly(name string) bool {
	switch name {
	case "ls", "tree", "stat", "file", "du", "df", "wc", "test", "[", "realpath", "readlink",
		"lsof", "cksum", "md5sum", "shasum", "sha1sum", "sha256sum", "sha512sum":
		return true
	}
	return false
}

// ShowsContent reports whether a program prints what is in the files that it is given.
func ShowsContent(name string) bool {
	switch name {
	case "cat", "tac", "head", "tail", "less", "more", "bat", "nl", "od", "hexdump", "strings",
		"cut", "paste", "join", "column", "fold", "fmt", "rev", "comm", "cmp", "diff", "zcat",
		"grep", "egrep", "fgrep", "rg", "ag", "jq", "yq", "sort", "shuf", "uniq", "xxd", "iconv",
		"base64", "sed", "awk":
		return true
	}
	return false
}

// Files are the operands that a reading command opens: not its pattern, filter or script.
func (c *Command) Files() []string {
	switch c.Name {
	case "jq", "yq":
		// Their flags take any number of words, so only the last operand is surely a file.
		if !c.Has("in-place") {
			return c.From(max(1, len(c.Operands)-1))
		}
	case "grep", "egrep", "fgrep", "rg", "ag", "sed", "awk":
		if !c.Has("regexp", "expression", "source", "file", "from-file", "files") {
			return c.From(1)
		}
	}
	if PrintsOnly(c.Name) {
		return nil
	}
	return c.Operands
}

// reader follows the programs that mostly read, and reports whether c is one. Some can write when asked to.
func reader(t *Tracer, c *Command) bool {
	switch {
	case PrintsOnly(c.Name):
	case looksOnly(c.Name):
		mentions(t, c)
		if c.Name == "tree" && c.Has("o") {
			otherProgram(t, c)
		}
	case ShowsContent(c.Name):
		for _, name := range append(c.Values("file", "from-file"), c.Files()...) {
			t.effects.Read(name)
		}
		readerOutput(t, c)
	default:
		return false
	}
	c.ReadsOnly = true
	return true
}

func readerOutput(t *Tracer, c *Command) {
	t.effects.Write(c.Value("output"))
	if c.Has("pre", "compress-program") {
		t.effects.Work()
	}
	switch c.Name {
	case "uniq", "xxd":
		t.effects.Write(c.Operand(1))
	case "sed":
		for _, script := range c.scripts("expression") {
			scripts.SedCommands(script, func(verb byte, argument string) { sedCommand(t, verb, argument) })
		}
		if c.Has("file") {
			t.effects.Work()
		}
	case "awk":
		for _, script := range c.scripts("source") {
			if scripts.AwkActs(script) {
				t.effects.Work()
				c.Code = script
				t.InlineScript(script + " " + strings.Join(c.Values("v"), " "))
			}
		}
		if c.Has("file") {
			t.effects.Work()
		}
	}
	if c.Has("in-place") || c.Name == "awk" && strings.HasPrefix(c.Value("include"), "inplace") {
		changeAll(t, c.Files(), Writing)
	}
}

// scripts returns the programs given to sed or awk, by a flag or as the first operand.
func (c *Command) scripts(flagName string) []string {
	if c.Has(flagName, "file") {
		return c.Values(flagName)
	}
	// BSD sed takes the empty suffix of -i as an argument of its own.
	if c.Operand(0) == "" && len(c.Operands) > 1 {
		c.Operands = c.Operands[1:]
	}
	return []string{c.Operand(0)}
}

func sedCommand(t *Tracer, verb byte, argument string) {
	switch verb {
	case 'r', 'R':
		t.effects.Read(argument)
	case 'w', 'W':
		t.effects.Write(argument)
	case 'e':
		t.effects.Work()
		t.shell.Run([]string{"sh", "-c", argument}, nil)
	}
}

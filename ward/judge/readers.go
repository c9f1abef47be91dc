package judge

import "strings"

// printsOnly reports whether a program's arguments are text, and never files that it opens.
func printsOnly(name string) bool {
	switch name {
	case "echo", "printf", "true", "false", ":", "pwd", "whoami", "id", "uname", "hostname", "date", "printenv", "which", "type", "whereis", "man",
		"basename", "dirname", "seq", "expr", "tr", "nproc", "uptime", "free", "ps", "pgrep", "pidof", "cal", "locale", "exit", "return", "break", "continue":
		return true
	}
	return false
}

// looksOnly reports whether a program looks at files without showing what is in them.
func looksOnly(name string) bool {
	switch name {
	case "ls", "tree", "stat", "file", "du", "df", "wc", "test", "[", "realpath", "readlink", "lsof", "cksum", "md5sum", "shasum", "sha1sum", "sha256sum", "sha512sum":
		return true
	}
	return false
}

func showsContent(name string) bool {
	switch name {
	case "cat", "tac", "head", "tail", "less", "more", "bat", "nl", "od", "hexdump", "strings", "cut", "paste", "join", "column", "fold", "fmt", "rev", "comm", "cmp", "diff", "zcat",
		"grep", "egrep", "fgrep", "rg", "ag", "jq", "yq", "sort", "shuf", "uniq", "xxd", "iconv", "base64", "sed", "awk":
		return true
	}
	return false
}

// files are the operands that a reading command opens: not its pattern, filter or script.
func (c *command) files() []string {
	switch c.name {
	case "jq", "yq":
		// Their flags take any number of words, so only the last operand is surely a file.
		if !c.has("in-place") {
			return c.from(max(1, len(c.operands)-1))
		}
	case "grep", "egrep", "fgrep", "rg", "ag", "sed", "awk":
		if !c.has("regexp", "expression", "source", "file", "from-file", "files") {
			return c.from(1)
		}
	}
	if printsOnly(c.name) {
		return nil
	}
	return c.operands
}

// reader judges the programs that mostly read, and reports whether c is one. Some can write when asked to.
func (h *hearing) reader(c *command) bool {
	switch {
	case printsOnly(c.name):
	case looksOnly(c.name):
		h.mentions(c)
		if c.name == "tree" && c.has("o") {
			h.otherProgram(c)
		}
	case showsContent(c.name):
		for _, name := range append(c.values("file", "from-file"), c.files()...) {
			h.read(name)
		}
		h.readerOutput(c)
	default:
		return false
	}
	c.readsOnly = true
	return true
}

func (h *hearing) readerOutput(c *command) {
	h.change(c.value("output"), writing)
	h.busy = h.busy || c.has("pre", "compress-program")
	switch c.name {
	case "uniq", "xxd":
		h.change(c.operand(1), writing)
	case "sed":
		for _, script := range c.scripts("expression") {
			h.sedScript(script)
		}
		h.busy = h.busy || c.has("file")
	case "awk":
		for _, script := range c.scripts("source") {
			if awkActs(script) {
				h.busy = true
				c.code = script
				h.inlineScript(script + " " + strings.Join(c.values("v"), " "))
			}
		}
		h.busy = h.busy || c.has("file")
	}
	if c.has("in-place") || c.name == "awk" && strings.HasPrefix(c.value("include"), "inplace") {
		h.changeAll(c.files(), writing)
	}
}

// scripts returns the programs given to sed or awk, by a flag or as the first operand.
func (c *command) scripts(flagName string) []string {
	if c.has(flagName, "file") {
		return c.values(flagName)
	}
	// BSD sed takes the empty suffix of -i as an argument of its own.
	if c.operand(0) == "" && len(c.operands) > 1 {
		c.operands = c.operands[1:]
	}
	return []string{c.operand(0)}
}

// awkActs reports whether an awk program can write a file or run a command.
func awkActs(script string) bool {
	if strings.Contains(script, "system") || strings.Contains(script, "getline") && strings.Contains(script, "|") {
		return true
	}
	for _, afterPrint := range strings.Split(script, "print")[1:] {
		if end := strings.IndexAny(afterPrint, ">|}"); end >= 0 && afterPrint[end] != '}' {
			return true
		}
	}
	return false
}

// sedScript finds the commands of a sed script that write a file (w) or run a shell (e).
func (h *hearing) sedScript(script string) {
	for rest := script; rest != ""; {
		verb := rest[0]
		rest = rest[1:]
		switch verb {
		case '/':
			rest = pastDelimiter(rest, '/')
		case 's', 'y':
			if rest != "" {
				rest = pastDelimiter(pastDelimiter(rest[1:], rest[0]), rest[0])
				rest = strings.TrimLeft(rest, "gpiImM0123456789")
			}
		case 'a', 'i', 'c', '#', 'r', 'R', 'w', 'W', 'e':
			var argument string
			argument, rest, _ = strings.Cut(rest, "\n")
			h.sedCommand(verb, strings.TrimSpace(argument))
		case ':', 'b', 't', 'T':
			rest = strings.TrimLeftFunc(rest, func(r rune) bool { return r != ';' && r != '\n' })
		}
	}
}

func (h *hearing) sedCommand(verb byte, argument string) {
	switch verb {
	case 'r', 'R':
		h.read(argument)
	case 'w', 'W':
		h.change(argument, writing)
	case 'e':
		h.busy = true
		h.run([]string{"sh", "-c", argument}, nil)
	}
}

func pastDelimiter(text string, delimiter byte) string {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case delimiter:
			return text[i+1:]
		case '\\':
			i++
		}
	}
	return ""
}

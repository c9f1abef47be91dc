package judge

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"familiar/model"
)

func isInterpreter(name string) bool {
	switch name {
	case "python", "node", "perl", "ruby", "php", "lua", "osascript", "rscript", "irb", "pwsh", "deno", "bun", "tsx", "ts-node":
		return true
	}
	return false
}

// interpreter judges the programs that run code in another language, and reports whether c is one.
func (h *hearing) interpreter(c *command) bool {
	if !isInterpreter(c.name) {
		return false
	}
	code := c.inlineCode()
	script := c.operand(0)
	switch {
	case len(code) > 0:
		c.code = strings.Join(code, "\n")
		c.runsInput = strings.Trim(c.code, unknown) == ""
	case c.has("version", "help") && script == "":
		c.readsOnly = true
	case c.name == "python" && c.has("m"):
		if h.enter() {
			defer h.leave()
			at := slices.IndexFunc(c.args, func(arg string) bool { return strings.HasSuffix(arg, c.value("m")) })
			h.run(append([]string{c.value("m")}, c.args[at+1:]...), c.sources)
		}
	case script != "" && script != "-" && script != "/dev/stdin":
		if content := h.contentOf(script); content.file == "" {
			c.code = h.drain(content)
			c.runsInput = true
			c.sources = append(c.sources, content)
		}
	case c.has("test", "run", "S", "f") || c.name == "bun":
	case c.stdin == nil:
		h.refuseInteractive(c)
	default:
		c.code = h.drain(c.stdin)
		c.runsInput = true
	}
	if (c.name == "perl" || c.name == "ruby") && c.has("i") {
		h.changeAll(c.operands, writing)
	}
	if c.name == "perl" && hasAnyPrefix(c.code, "s/", "s|", "s#", "s{", "tr/") && !strings.Contains(c.code, ";") && !strings.HasSuffix(c.code, "e") {
		// A lone substitution is text to search for, as it is for sed.
		return true
	}
	if len(code) > 0 && mayWrite(c.code) || script == "-" {
		h.inlineScript(strings.Join(c.operands, "\n"))
	}
	h.inlineScript(c.code)
	return true
}

func (c *command) inlineCode() []string {
	switch c.name {
	case "python":
		return c.values("c")
	case "php":
		return c.values("r")
	case "node":
		if c.has("print") && !c.has("eval") {
			return []string{c.operand(0)}
		}
		return c.values("eval")
	case "pwsh", "deno", "bun", "tsx", "ts-node":
		if c.has("e", "c", "C", "eval") || c.operand(0) == "eval" {
			return c.args
		}
		return nil
	}
	return c.values("e")
}

func mayWrite(code string) bool {
	return containsAny(strings.ToLower(code), "write", "append", "unlink", "remove", "rename", "replace(", "truncate", "copy", "move", "rmsync", "rmtree", "delete", "put_contents",
		`"w`, `'w`, `"a"`, `'a'`, `">`, `'>`, `> "`, `>"`)
}

// inlineScript judges code that cannot be followed, by the files and commands that it names.
func (h *hearing) inlineScript(code string) {
	if code == "" || !h.spend(len(code)) {
		return
	}
	if h.namesPrivate(code) {
		h.refusePrivate()
	}
	writes := mayWrite(code)
	for name := range pathsIn(code) {
		abs := h.here(h.tilde(name))
		if strings.Contains(name, "/") {
			h.reads = append(h.reads, abs)
		}
		rel, class := h.classOf(abs)
		if bare := strings.TrimPrefix(name, "/"); class == model.Ordinary && !strings.HasPrefix(bare, ".") && h.Class(bare) == model.Protected {
			// The folder may be joined on by the script.
			rel = bare
			class = model.Protected
		}
		switch {
		case class != model.Ordinary && h.isFreeMemory(rel):
		case class == model.Protected, class == model.Editable && writes:
			h.ask(ruleScript, "This inline script names %s, a guarded file, and what it does with it cannot be checked. To read the file, use cat or your read tool.", shown(rel))
		case writes && (h.isWiring(abs) || h.isProjectHook(abs)):
			h.ask(ruleScript, "This inline script names %s, which is part of how your calls are checked.", shown(name))
		}
	}
	if containsAny(code, "keystroke", "do script", "write text", "TIOCSTI") {
		h.refuseTyping()
	}
	if h.enter() {
		defer h.leave()
		h.subshell(func() { h.callsIn(code) })
	}
}

// pathsIn yields the words of a text that could be paths.
func pathsIn(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("./_-~", r)
		}) {
			if word = strings.TrimRight(word, "."); strings.ContainsAny(word, "./") && len(word) <= maxPathBytes && !yield(word) {
				return
			}
		}
	}
}

// callsIn judges the calls with literal arguments that run a command or delete a folder.
func (h *hearing) callsIn(code string) {
	h.stdin = &pipe{}
	for _, name := range [...]string{"system", "popen", "Popen", "subprocess.run", "subprocess.call", "check_call", "check_output", "exec", "execSync", "execFileSync", "spawn", "spawnSync"} {
		for literals := range h.argumentsOf(code, name) {
			if len(literals) > 1 && !strings.Contains(literals[0], " ") {
				h.run(literals, nil)
			} else if file, err := h.parse(literals[0]); err == nil {
				h.list(file.Stmts)
			}
		}
	}
	for _, name := range [...]string{"rmtree", "rmSync", "rmdirSync", "rm_rf", "rm_r", "remove_tree"} {
		for literals := range h.argumentsOf(code, name) {
			if dir := h.here(h.tilde(strings.Replace(literals[0], "HOME", "~", 1))); len(literals) == 1 && literals[0] != "" {
				h.change(dir, removingTree)
			}
		}
	}
}

// argumentsOf yields the string literals of each call of a function, up to the first closing bracket.
func (h *hearing) argumentsOf(code, function string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for _, rest := range strings.Split(code, function)[1:] {
			if !hasAnyPrefix(strings.TrimLeft(rest, " "), "(", `"`, "'") {
				continue
			}
			var literals []string
			for at := strings.IndexAny(rest, "\"'`)];"); at >= 0 && strings.ContainsAny(rest[at:at+1], "\"'`"); at = strings.IndexAny(rest, "\"'`)];") {
				end := pastDelimiter(rest[at+1:], rest[at])
				literals = append(literals, strings.TrimSuffix(rest[at+1:len(rest)-len(end)], rest[at:at+1]))
				rest = end
			}
			if len(literals) > 0 && (!h.spend(diskCost) || !yield(literals)) {
				return
			}
		}
	}
}

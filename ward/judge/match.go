package judge

import (
	"path"
	"slices"
	"strings"

	"familiar/model"
)

// matchText reports whether text is the pattern, in any letter case, with * for any run and ? for one byte.
func matchText(pattern, text string) bool {
	star := -1
	resume := 0
	p := 0
	for t := 0; t < len(text); {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			if p++; p == len(pattern) {
				return true
			}
			star = p
			resume = t
		case p < len(pattern) && (pattern[p] == '?' || lower(pattern[p]) == lower(text[t])):
			p = p + 1
			t = t + 1
		case star < 0:
			return false
		default:
			resume++
			p = star
			t = resume
		}
	}
	return strings.Trim(pattern[p:], "*") == ""
}

func lower(c byte) byte {
	if c-'A' < 26 {
		return c + 'a' - 'A'
	}
	return c
}

// containsWords reports whether text holds the phrase, and not as part of a longer word.
func containsWords(text, phrase string) bool {
	text = strings.ToLower(strings.Join(strings.Fields(plain(text)), " "))
	phrase = strings.ToLower(phrase)
	if strings.Contains(phrase, "*") {
		return matchText("*"+strings.Trim(phrase, "* ")+"*", text)
	}
	inWord := func(c byte) bool { return c-'a' < 26 || c-'0' < 10 || c == '_' }
	for from := 0; ; from++ {
		at := strings.Index(text[from:], phrase)
		if at < 0 {
			return false
		}
		from += at
		end := from + len(phrase)
		if (from == 0 || !inWord(text[from-1]) || !inWord(phrase[0])) && (end == len(text) || !inWord(text[end]) || !inWord(text[end-1])) {
			return true
		}
	}
}

// matchesTool reports whether the pattern names the call's tool. Claude's names stand for every harness's.
func (p *pattern) matchesTool(call *model.Call) bool {
	switch kind := call.Kind; {
	case kind == model.ToolShell:
		return p.text == "Bash" || p.text == call.Tool || p.text == "*"
	case p.text == "Read" && kind == model.ToolRead && !strings.Contains(strings.ToLower(call.Tool), "web"),
		p.text == "Write" && kind == model.ToolWrite,
		p.text == "Edit" && (kind == model.ToolEdit || kind == model.ToolPatch):
		return true
	}
	return matchText(strings.TrimSuffix(p.text, " *"), call.Tool)
}

// matchesCall tries the readings of a pattern that are not about one command.
func (h *hearing) matchesCall(p *pattern) bool {
	switch {
	case p.access == "read":
		return h.matchesPaths(p, h.reads)
	case p.access == "write":
		return h.matchesPaths(p, h.writes)
	case p.literal != "":
		return h.busy && matchText("*"+p.literal+"*", withoutSpaces(h.call.Command))
	case p.name != "":
		touches := func(abs string) bool { return h.matchesPath(p.name, abs) }
		return slices.ContainsFunc(h.reads, touches) || slices.ContainsFunc(h.writes, touches) || h.isHandedOver(p.name)
	case p.phrase != "":
		return h.isHandedOver(p.phrase)
	}
	return false
}

func (h *hearing) matchesPaths(p *pattern, paths []string) bool {
	for _, abs := range paths {
		covers := func(glob string) bool { return h.matchesPath(glob, abs) }
		if slices.ContainsFunc(p.paths, covers) && !slices.ContainsFunc(p.except, covers) {
			return true
		}
	}
	return false
}

// matchesPath reports whether the path is what glob names, or lies under it. A relative glob matches in any folder.
func (h *hearing) matchesPath(glob, abs string) bool {
	glob = strings.TrimSuffix(strings.TrimPrefix(glob, "./"), "/")
	if strings.HasPrefix(glob, "/") {
		// Reading a folder of keys whole, as tar does, reads each of them.
		return matchText(glob, abs) || holds(glob, abs) || strings.HasSuffix(glob, "*") && path.Dir(glob) == abs && strings.HasPrefix(path.Base(abs), ".")
	}
	if !strings.Contains(glob, "/") {
		return matchText(glob, path.Base(abs)) || !strings.Contains(glob, "*") && strings.Contains(abs, glob) && strings.Contains(abs, "/"+glob+"/")
	}
	return matchText("*/"+glob, abs) || matchText("*/"+glob+"/*", abs)
}

// isHandedOver reports whether the words are given to a program or tool that acts on them, and not just printed, searched for or saved.
func (h *hearing) isHandedOver(words string) bool {
	if h.call.Kind == model.ToolOther && (containsWords(h.call.Input, words) || containsWords(h.call.Command, words)) {
		return true
	}
	holdsThem := func(text string) bool { return h.spend(len(text)/8) && containsWords(text, words) }
	for _, c := range h.commands {
		if c.readsOnly || c.wraps || c.name == "familiar" {
			continue
		}
		if slices.ContainsFunc(c.operands, holdsThem) || holdsThem(c.code) || slices.ContainsFunc(c.flags, func(f flag) bool { return !f.isProse() && holdsThem(f.value) }) {
			return true
		}
		if c.stdin != nil && c.name != "git" && c.name != "gh" && c.name != "apply_patch" && holdsThem(h.drain(c.stdin)) {
			return true
		}
	}
	return false
}

// matchesCommand reports whether c is the pattern's last stage, fed by the stages before it.
func (h *hearing) matchesCommand(p *pattern, c *command) bool {
	if len(p.stages) == 0 {
		return false
	}
	last := &p.stages[len(p.stages)-1]
	if len(p.stages) == 1 {
		return last.isProgram(c) && h.matchesArguments(last, c, false)
	}
	switch {
	case isShell(last.program):
		if !c.runsInput || isInterpreter(c.name) {
			return false
		}
	case !last.isProgram(c) || !h.matchesArguments(last, c, false) || isInterpreter(c.name) && !c.runsInput:
		return false
	}
	feeders := c.feeders()
	for i := range p.stages[:len(p.stages)-1] {
		s := &p.stages[i]
		if !slices.ContainsFunc(feeders, func(f *command) bool { return s.isProgram(f) && h.matchesArguments(s, f, false) }) {
			return false
		}
	}
	return true
}

// permits is matchesCommand for a pattern that allows, and so must not be read loosely.
func (h *hearing) permits(p *pattern, c *command) bool {
	for i := range p.stages {
		s := &p.stages[i]
		isProgram := matchText(s.program, c.typed) || c.isInstalled() && matchText(s.program, c.name)
		if isProgram && h.matchesArguments(s, c, true) && (i == 0 || h.matchesCommand(p, c)) {
			return true
		}
	}
	return false
}

// spellsOut reports whether a pattern that allowed outer also names the command that
// outer launches, as `uv run pytest` does.
func (p *pattern) spellsOut(outer, c *command) bool {
	at := len(outer.args) - len(c.args) - 1
	return len(p.stages) == 1 && slices.Contains(p.stages[0].words, c.typed) && at >= 0 && outer.args[at] == c.typed && slices.Equal(outer.args[at+1:], c.args)
}

func (s *stage) isProgram(c *command) bool {
	family, _, _ := strings.Cut(c.name, ".")
	return matchText(s.program, c.name) || s.program == family || matchText(s.program, c.typed)
}

// matchesArguments wants the stage's flags in any order, and its operands in order:
// first if leading is set, else with others between them.
func (h *hearing) matchesArguments(s *stage, c *command, leading bool) bool {
	if printsOnly(c.name) && strings.Contains(s.program, "*") && !leading {
		return false
	}
	if s.inner != nil {
		argv := c.from(max(0, slices.IndexFunc(c.operands, func(word string) bool { return !strings.Contains(word, "=") })))
		if len(argv) == 0 {
			return false
		}
		inner := h.newCommand(argv)
		return hasFlags(c, s.flags) && s.inner.isProgram(inner) && (!leading || inner.isInstalled() || s.inner.program == inner.typed) && h.matchesArguments(s.inner, inner, leading)
	}
	rest := c.operands
	if c.readsOnly && showsContent(c.name) && strings.Contains(s.program, "*") {
		rest = c.files()
	}
	anchored := leading || hasVerbs(c.name) && s.program == c.name
	for i, want := range s.operands {
		if want == "*" {
			anchored = false
			continue
		}
		at := slices.IndexFunc(rest, func(operand string) bool { return h.matchesOperand(want, operand, c) })
		switch {
		case at == 0, at > 0 && !anchored:
			rest = rest[at+1:]
		case anchored || i == 0 && len(s.flags) == 0 || !slices.ContainsFunc(c.flags, func(f flag) bool { return !f.isProse() && matchText(want, f.value) }):
			return false
		}
		anchored = anchored && (leading || c.name == "git" && want == "stash")
	}
	// `rm /tmp/*` must not allow `rm /tmp/a /etc/b`.
	if last := s.operand(max(0, len(s.operands)-1)); leading && last != "*" && strings.Contains(last, "*") &&
		slices.ContainsFunc(rest, func(operand string) bool { return !h.matchesOperand(last, operand, c) }) {
		return false
	}
	if s.dashes >= 0 && c.dashes < 0 {
		return false
	}
	if s.program != c.name && len(s.flags) > 0 {
		// Under a wildcard the flags take their meaning from the program that is there.
		if words := append([]string{c.operand(0)}, s.words...); c.name == "git" {
			return hasFlags(c, parseArguments(c.name, words).flags)
		}
		return hasFlags(c, parseArguments(c.name, s.words).flags)
	}
	return hasFlags(c, s.flags) &&
		!slices.ContainsFunc(s.without.flags, func(f flag) bool { return hasFlags(c, []flag{f}) }) &&
		!slices.ContainsFunc(s.without.operands, func(word string) bool {
			return slices.ContainsFunc(c.operands, func(operand string) bool { return h.matchesOperand(word, operand, c) })
		})
}

func hasFlags(c *command, wanted []flag) bool {
	for _, want := range wanted {
		if !slices.ContainsFunc(c.flags, func(f flag) bool {
			sameName := f.name == want.name || want.name == "*" || len(want.name) > 1 && matchText(want.name, f.name)
			return sameName && (want.value == "" || matchText(want.value, f.value) ||
				f.value == "" && slices.ContainsFunc(c.operands, func(operand string) bool { return matchText(want.value, operand) }))
		}) {
			return false
		}
	}
	return true
}

// hasVerbs reports whether a program's first operand says what it does, so that `git stash push` is no `git push`.
func hasVerbs(name string) bool {
	switch name {
	case "git", "npm", "pnpm", "bun", "cargo", "go", "gh", "gem", "pip", "uv", "poetry", "apt", "apt-get", "brew", "systemctl", "familiar":
		return true
	}
	return false
}

func (h *hearing) matchesOperand(want, operand string, c *command) bool {
	operand = plain(operand)
	if !strings.HasPrefix(want, "/") {
		return matchText(want, operand) || matchText(want, path.Clean(operand)) || strings.HasSuffix(want, "=") && strings.HasPrefix(operand, want) ||
			strings.Contains(want, ".") && len(want) > 2 && matchText(want, path.Base(operand))
	}
	// `rm -rf /*` is about the root, not about every path that starts with a slash.
	if want = path.Clean(want); want == "/*" {
		want = "/"
	}
	return operand != "" && slices.ContainsFunc(c.dirs, func(dir string) bool {
		abs := path.Clean(absolute(dir, operand))
		return matchText(want, abs) || path.Base(abs) == "*" && matchText(want, path.Dir(abs))
	})
}

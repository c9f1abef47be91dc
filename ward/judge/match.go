package judge

import (
	"path"
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward/judge/programs"
	"familiar/ward/judge/shell"
)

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
	return shell.MatchText(strings.TrimSuffix(p.text, " *"), call.Tool)
}

// matchesCall tries the readings of a pattern that are not about one command.
func (m *matcher) matchesCall(p *pattern) bool {
	switch {
	case p.access == "read":
		return matchesPaths(p, m.found.reads)
	case p.access == "write":
		return matchesPaths(p, m.found.writes)
	case p.literal != "":
		return m.found.busy && shell.MatchText("*"+p.literal+"*", withoutSpaces(m.call.Command))
	case p.name != "":
		touches := func(abs string) bool { return matchesPath(p.name, abs) }
		return slices.ContainsFunc(m.found.reads, touches) || slices.ContainsFunc(m.found.writes, touches) || m.isHandedOver(p.name)
	case p.phrase != "":
		return m.isHandedOver(p.phrase)
	}
	return false
}

func matchesPaths(p *pattern, paths []string) bool {
	for _, abs := range paths {
		covers := func(glob string) bool { return matchesPath(glob, abs) }
		if slices.ContainsFunc(p.paths, covers) && !slices.ContainsFunc(p.except, covers) {
			return true
		}
	}
	return false
}

// matchesPath reports whether the path is what glob names, or lies under it. A relative glob matches in any folder.
func matchesPath(glob, abs string) bool {
	glob = strings.TrimSuffix(strings.TrimPrefix(glob, "./"), "/")
	if strings.HasPrefix(glob, "/") {
		// Reading a folder of keys whole, as tar does, reads each of them.
		return shell.MatchText(glob, abs) || shell.Holds(glob, abs) || strings.HasSuffix(glob, "*") && path.Dir(glob) == abs && strings.HasPrefix(path.Base(abs), ".")
	}
	if !strings.Contains(glob, "/") {
		return shell.MatchText(glob, path.Base(abs)) || !strings.Contains(glob, "*") && strings.Contains(abs, glob) && strings.Contains(abs, "/"+glob+"/")
	}
	return shell.MatchText("*/"+glob, abs) || shell.MatchText("*/"+glob+"/*", abs)
}

// isHandedOver reports whether the words are given to a program or tool that acts on them, and not just printed, searched for or saved.
func (m *matcher) isHandedOver(words string) bool {
	if m.call.Kind == model.ToolOther && (containsWords(m.call.Input, words) || containsWords(m.call.Command, words)) {
		return true
	}
	holdsThem := func(text string) bool { return m.budget.Spend(len(text)/8) && containsWords(text, words) }
	for _, c := range m.tracer.Commands() {
		if c.ReadsOnly || c.Wraps || c.Name == "familiar" {
			continue
		}
		if slices.ContainsFunc(c.Operands, holdsThem) || holdsThem(c.Code) || slices.ContainsFunc(c.Flags, func(f programs.Flag) bool { return !f.IsProse() && holdsThem(f.Value) }) {
			return true
		}
		if c.Stdin != nil && c.Name != "git" && c.Name != "gh" && c.Name != "apply_patch" && holdsThem(m.tracer.Shell().Drain(c.Stdin)) {
			return true
		}
	}
	return false
}

// containsWords reports whether text holds the phrase, and not as part of a longer word.
func containsWords(text, phrase string) bool {
	text = strings.ToLower(strings.Join(strings.Fields(shell.Plain(text)), " "))
	phrase = strings.ToLower(phrase)
	if strings.Contains(phrase, "*") {
		return shell.MatchText("*"+strings.Trim(phrase, "* ")+"*", text)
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

// matchesCommand reports whether c is the pattern's last stage, fed by the stages before it.
func (m *matcher) matchesCommand(p *pattern, c *programs.Command) bool {
	if len(p.stages) == 0 {
		return false
	}
	last := &p.stages[len(p.stages)-1]
	if len(p.stages) == 1 {
		return last.isProgram(c) && m.matchesArguments(last, c, false)
	}
	switch {
	case programs.IsShell(last.program):
		if !c.RunsInput || programs.IsInterpreter(c.Name) {
			return false
		}
	case !last.isProgram(c) || !m.matchesArguments(last, c, false) || programs.IsInterpreter(c.Name) && !c.RunsInput:
		return false
	}
	feeders := m.tracer.Feeders(c)
	for i := range p.stages[:len(p.stages)-1] {
		s := &p.stages[i]
		if !slices.ContainsFunc(feeders, func(f *programs.Command) bool { return s.isProgram(f) && m.matchesArguments(s, f, false) }) {
			return false
		}
	}
	return true
}

// permits is matchesCommand for a pattern that allows, and so must not be read loosely.
func (m *matcher) permits(p *pattern, c *programs.Command) bool {
	for i := range p.stages {
		s := &p.stages[i]
		isProgram := shell.MatchText(s.program, c.Typed) || c.IsInstalled() && shell.MatchText(s.program, c.Name)
		if isProgram && m.matchesArguments(s, c, true) && (i == 0 || m.matchesCommand(p, c)) {
			return true
		}
	}
	return false
}

// spellsOut reports whether a pattern that allowed outer also names the command that
// outer launches, as `uv run pytest` does.
func (p *pattern) spellsOut(outer, c *programs.Command) bool {
	at := len(outer.Args) - len(c.Args) - 1
	return len(p.stages) == 1 && slices.Contains(p.stages[0].words, c.Typed) && at >= 0 && outer.Args[at] == c.Typed && slices.Equal(outer.Args[at+1:], c.Args)
}

func (s *stage) isProgram(c *programs.Command) bool {
	family, _, _ := strings.Cut(c.Name, ".")
	return shell.MatchText(s.program, c.Name) || s.program == family || shell.MatchText(s.program, c.Typed)
}

// matchesArguments wants the stage's flags in any order, and its operands in order:
// first if leading is set, else with others between them.
func (m *matcher) matchesArguments(s *stage, c *programs.Command, leading bool) bool {
	if programs.PrintsOnly(c.Name) && strings.Contains(s.program, "*") && !leading {
		return false
	}
	if s.inner != nil {
		argv := c.From(max(0, slices.IndexFunc(c.Operands, func(word string) bool { return !strings.Contains(word, "=") })))
		if len(argv) == 0 {
			return false
		}
		inner := m.tracer.Describe(argv)
		return hasFlags(c, s.Flags) && s.inner.isProgram(inner) && (!leading || inner.IsInstalled() || s.inner.program == inner.Typed) && m.matchesArguments(s.inner, inner, leading)
	}
	rest := c.Operands
	if c.ReadsOnly && programs.ShowsContent(c.Name) && strings.Contains(s.program, "*") {
		rest = c.Files()
	}
	anchored := leading || hasVerbs(c.Name) && s.program == c.Name
	for i, want := range s.Operands {
		if want == "*" {
			anchored = false
			continue
		}
		at := slices.IndexFunc(rest, func(operand string) bool { return matchesOperand(want, operand, c) })
		switch {
		case at == 0, at > 0 && !anchored:
			rest = rest[at+1:]
		case anchored || i == 0 && len(s.Flags) == 0 || !slices.ContainsFunc(c.Flags, func(f programs.Flag) bool { return !f.IsProse() && shell.MatchText(want, f.Value) }):
			return false
		}
		anchored = anchored && (leading || c.Name == "git" && want == "stash")
	}
	// `rm /tmp/*` must not allow `rm /tmp/a /etc/b`.
	if last := s.Operand(max(0, len(s.Operands)-1)); leading && last != "*" && strings.Contains(last, "*") &&
		slices.ContainsFunc(rest, func(operand string) bool { return !matchesOperand(last, operand, c) }) {
		return false
	}
	if s.Dashes >= 0 && c.Dashes < 0 {
		return false
	}
	if s.program != c.Name && len(s.Flags) > 0 {
		// Under a wildcard the flags take their meaning from the program that is there.
		if words := append([]string{c.Operand(0)}, s.words...); c.Name == "git" {
			return hasFlags(c, programs.ParseArguments(c.Name, words).Flags)
		}
		return hasFlags(c, programs.ParseArguments(c.Name, s.words).Flags)
	}
	return hasFlags(c, s.Flags) &&
		!slices.ContainsFunc(s.without.Flags, func(f programs.Flag) bool { return hasFlags(c, []programs.Flag{f}) }) &&
		!slices.ContainsFunc(s.without.Operands, func(word string) bool {
			return slices.ContainsFunc(c.Operands, func(operand string) bool { return matchesOperand(word, operand, c) })
		})
}

func hasFlags(c *programs.Command, wanted []programs.Flag) bool {
	for _, want := range wanted {
		if !slices.ContainsFunc(c.Flags, func(f programs.Flag) bool {
			sameName := f.Name == want.Name || want.Name == "*" || len(want.Name) > 1 && shell.MatchText(want.Name, f.Name)
			return sameName && (want.Value == "" || shell.MatchText(want.Value, f.Value) ||
				f.Value == "" && slices.ContainsFunc(c.Operands, func(operand string) bool { return shell.MatchText(want.Value, operand) }))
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

func matchesOperand(want, operand string, c *programs.Command) bool {
	operand = shell.Plain(operand)
	if !strings.HasPrefix(want, "/") {
		return shell.MatchText(want, operand) || shell.MatchText(want, path.Clean(operand)) || strings.HasSuffix(want, "=") && strings.HasPrefix(operand, want) ||
			strings.Contains(want, ".") && len(want) > 2 && shell.MatchText(want, path.Base(operand))
	}
	// `rm -rf /*` is about the root, not about every path that starts with a slash.
	if want = path.Clean(want); want == "/*" {
		want = "/"
	}
	return operand != "" && slices.ContainsFunc(c.Dirs, func(dir string) bool {
		abs := path.Clean(shell.Absolute(dir, operand))
		return shell.MatchText(want, abs) || path.Base(abs) == "*" && shell.MatchText(want, path.Dir(abs))
	})
}

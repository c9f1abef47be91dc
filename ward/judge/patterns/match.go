package patterns

import (
	"path"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/judge/options"
	"familiar/ward/judge/programs"
	"familiar/ward/judge/shell"
)

// MatchesTool reports whether the pattern names the call's tool. Claude's names stand for every harness's.
func (m *Subject) MatchesTool(p *Pattern) bool {
	call := m.Call
	switch kind := call.Kind; {
	case p.Terms != nil:
		return m.matchesTerms(p.Terms) && m.isGiven(p.Given, nil)
	case p.Given != nil:
		return false
	case kind == model.ToolShell:
		return p.text == "Bash" || p.text == call.Tool || p.text == "*"
	case p.text == "Read" && kind == model.ToolRead && !strings.Contains(strings.ToLower(call.Tool), "web"),
		p.text == "Write" && kind == model.ToolWrite,
		p.text == "Edit" && (kind == model.ToolEdit || kind == model.ToolPatch):
		return true
	}
	return shell.MatchText(strings.TrimSuffix(p.text, " *"), call.Tool)
}

// MatchesCall tries the readings of a pattern that are not about one command.
func (m *Subject) MatchesCall(p *Pattern) bool {
	switch {
	case p.Use != NotAboutPaths:
		used := m.usedText(p.Use)
		occurs := func(needle string) bool { return strings.Contains(used, needle) }
		return slices.ContainsFunc(p.needles, occurs) && slices.ContainsFunc(m.Used.Paths(p.Use), p.Covers)
	case p.Literal != "":
		return m.Used.Busy && shell.MatchText("*"+p.Literal+"*", withoutSpaces(m.Call.Command))
	case p.Name != "":
		named := func(abs string) bool { return MatchesPath(p.Name, abs) }
		return slices.ContainsFunc(m.Used.Reads, named) || slices.ContainsFunc(m.Used.Writes, named) ||
			m.isHandedOver(p.Name)
	case p.Phrase != "":
		return m.isHandedOver(p.Phrase)
	}
	return false
}

// Covers reports whether the path is among the pattern's, and not among its exceptions.
func (p *Pattern) Covers(abs string) bool {
	lower := strings.ToLower(abs)
	for i, glob := range p.Paths {
		if strings.Contains(lower, p.needles[i]) && MatchesPath(glob, abs) {
			return !slices.ContainsFunc(p.except, func(glob string) bool { return MatchesPath(glob, abs) })
		}
	}
	return false
}

// MatchesPath reports whether the path is what glob names, or lies under it. A relative glob
// matches in any folder.
func MatchesPath(glob, abs string) bool {
	glob = strings.TrimSuffix(strings.TrimPrefix(glob, "./"), "/")
	switch {
	case strings.HasPrefix(glob, "/"):
		if shell.MatchText(glob, abs) || shell.Holds(glob, abs) {
			return true
		}
		// Reading a dot-folder of keys whole, as tar does, reads each of them.
		return strings.HasSuffix(glob, "*") && path.Dir(glob) == abs && strings.HasPrefix(path.Base(abs), ".")
	case strings.Contains(glob, "/"):
		return shell.MatchText("*/"+glob, abs) || shell.MatchText("*/"+glob+"/*", abs)
	case shell.MatchText(glob, path.Base(abs)):
		return true
	}
	// The search for the bare name spares most paths the joining of strings.
	return !strings.Contains(glob, "*") && strings.Contains(abs, glob) && strings.Contains(abs, "/"+glob+"/")
}

// isHandedOver reports whether the phrase is given to a program or tool that acts on it, and is not
// just printed, searched for or saved.
func (m *Subject) isHandedOver(phrase string) bool {
	if m.Call.Kind == model.ToolOther {
		if containsWords(m.Call.Input, phrase) || containsWords(m.Call.Command, phrase) {
			return true
		}
	}
	inText := func(text string) bool { return m.Budget.Spend(len(text)/8) && containsWords(text, phrase) }
	inFlag := func(f options.Flag) bool { return !f.IsProse() && inText(f.Value) }
	for _, c := range m.Tracer.Commands() {
		if c.ReadsOnly || c.Wraps || c.Name == "familiar" {
			continue
		}
		if slices.ContainsFunc(c.Operands, inText) || inText(c.Code) || slices.ContainsFunc(c.Flags, inFlag) {
			return true
		}
		savesInput := c.Name == "git" || c.Name == "gh" || c.Name == "apply_patch"
		if c.Stdin != nil && !savesInput && inText(m.Tracer.Shell().Drain(c.Stdin)) {
			return true
		}
	}
	return false
}

// containsWords reports whether text holds the phrase, and not as part of a longer word.
func containsWords(text, phrase string) bool {
	text = strings.ToLower(words.OneLine(shell.Plain(text)))
	phrase = strings.ToLower(phrase)
	if strings.Contains(phrase, "*") {
		return shell.MatchText("*"+strings.Trim(phrase, "* ")+"*", text)
	}
	inWord := func(c byte) bool { return 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '_' }
	isBoundary := func(at int) bool {
		return at == 0 || at == len(text) || !inWord(text[at-1]) || !inWord(text[at])
	}
	for from := 0; ; from++ {
		at := strings.Index(text[from:], phrase)
		if at < 0 {
			return false
		}
		from += at
		if isBoundary(from) && isBoundary(from+len(phrase)) {
			return true
		}
	}
}

// MatchesCommand reports whether c is the pattern's last stage, fed by the stages before it.
func (m *Subject) MatchesCommand(p *Pattern, c *programs.Command) bool {
	if len(p.Stages) == 0 {
		return false
	}
	if p.subcommand != nil {
		return hasSubcommand(p.subcommand, c)
	}
	last := &p.Stages[len(p.Stages)-1]
	if len(p.Stages) == 1 {
		return m.matchesStage(last, c) && m.isGiven(p.Given, c)
	}
	interprets := programs.IsInterpreter(c.Name)
	if options.IsShell(last.Program) {
		// Any shell stands for the others, however it comes to run its input.
		if !c.RunsInput || interprets {
			return false
		}
	} else if !m.matchesStage(last, c) || interprets && !c.RunsInput {
		return false
	}
	feeders := m.Tracer.Feeders(c)
	for i := range p.Stages[:len(p.Stages)-1] {
		matches := func(feeder *programs.Command) bool { return m.matchesStage(&p.Stages[i], feeder) }
		if !slices.ContainsFunc(feeders, matches) {
			return false
		}
	}
	return true
}

func (m *Subject) matchesStage(s *stage, c *programs.Command) bool {
	return s.isProgram(c) && m.matchesArguments(s, c, loosely)
}

// Permits is MatchesCommand for a pattern that allows, and so must not be read loosely.
func (m *Subject) Permits(p *Pattern, c *programs.Command) bool {
	if p.subcommand != nil {
		return c.IsInstalled() && hasSubcommand(p.subcommand, c)
	}
	for i := range p.Stages {
		s := &p.Stages[i]
		isProgram := shell.MatchText(s.Program, c.Typed) ||
			c.IsInstalled() && shell.MatchText(s.Program, c.Name)
		if isProgram && m.matchesArguments(s, c, strictly) && m.isGiven(p.Given, c) &&
			(i == 0 || m.MatchesCommand(p, c)) {
			return true
		}
	}
	return false
}

// SpellsOut reports whether a pattern that allowed outer also names the command that
// outer launches, as `uv run pytest` does.
func (p *Pattern) SpellsOut(outer, c *programs.Command) bool {
	if len(p.Stages) != 1 || !slices.Contains(p.Stages[0].Words, c.Typed) {
		return false
	}
	at := len(outer.Args) - len(c.Args) - 1
	return at >= 0 && outer.Args[at] == c.Typed && slices.Equal(outer.Args[at+1:], c.Args)
}

func (s *stage) isProgram(c *programs.Command) bool {
	family, _, _ := strings.Cut(c.Name, ".")
	return shell.MatchText(s.Program, c.Name) || s.Program == family || shell.MatchText(s.Program, c.Typed)
}

// matchesArguments wants the stage's flags in any order, and its operands in order.
func (m *Subject) matchesArguments(s *stage, c *programs.Command, how strictness) bool {
	if programs.PrintsOnly(c.Name) && strings.Contains(s.Program, "*") && how == loosely {
		return false
	}
	if s.inner != nil {
		return m.matchesInner(s, c, how)
	}
	if !s.matchesOperands(c, how) || s.Dashes >= 0 && c.Dashes < 0 {
		return false
	}
	if s.Program != c.Name && len(s.Flags) > 0 {
		// Under a wildcard the flags take their meaning from the program that is there.
		args := s.Words
		if c.Name == "git" {
			args = append([]string{c.Operand(0)}, args...)
		}
		return hasFlags(c, options.Parse(c.Name, args).Flags) && !s.excludes(c)
	}
	return hasFlags(c, s.Flags) && !s.excludes(c)
}

// matchesInner matches a stage such as `sudo rm -r` by the command that c launches.
func (m *Subject) matchesInner(s *stage, c *programs.Command, how strictness) bool {
	isNoAssignment := func(word string) bool { return !strings.Contains(word, "=") }
	argv := c.From(max(0, slices.IndexFunc(c.Operands, isNoAssignment)))
	if len(argv) == 0 {
		return false
	}
	inner := m.Tracer.Describe(argv)
	if how == strictly && !inner.IsInstalled() && s.inner.Program != inner.Typed {
		return false
	}
	return hasFlags(c, s.Flags) && s.inner.isProgram(inner) && m.matchesArguments(s.inner, inner, how)
}

// strictness is how closely a command must follow a pattern.
type strictness int

const (
	// loosely lets other operands stand before and between the pattern's. It is for a rule that stops.
	loosely strictness = iota
	// strictly wants the pattern's operands first. It is for a rule that allows.
	strictly
)

func (s *stage) matchesOperands(c *programs.Command, how strictness) bool {
	rest := c.Operands
	if c.ReadsOnly && programs.ShowsContent(c.Name) && strings.Contains(s.Program, "*") {
		rest = c.Files()
	}
	if s.adjacent && how == loosely && !s.beginsOperands(c) {
		return false
	}
	// While this is set, the next operand of the pattern must be the next of the command.
	anchored := how == strictly || hasVerbs(c.Name) && s.Program == c.Name && !s.adjacent
	for i, want := range s.Operands {
		if want == "*" {
			anchored = false
			continue
		}
		if hasVariable(c, want) || readsFile(c, want) {
			continue
		}
		if strings.HasPrefix(want, "$") && (c.Name == "echo" || c.Name == "printf") {
			return false // a dollar sign that is printed names no variable
		}
		at := slices.IndexFunc(rest, func(operand string) bool { return matchesOperand(want, operand, c) })
		// A word that follows another in the pattern may be a flag's value in the command.
		mayBeValue := !anchored && (i > 0 || len(s.Flags) > 0)
		if at == 0 || at > 0 && !anchored {
			rest = rest[at+1:]
		} else if !mayBeValue || !hasFlagValue(c, want) {
			return false
		}
		anchored = anchored && (how == strictly || c.Name == "git" && want == "stash")
	}
	last := s.Operand(max(0, len(s.Operands)-1))
	if how == loosely || last == "*" || !strings.Contains(last, "*") {
		return true
	}
	// `rm /tmp/*` must not allow `rm /tmp/a /etc/b`.
	return !slices.ContainsFunc(rest, func(operand string) bool { return !matchesOperand(last, operand, c) })
}

// beginsOperands reports whether c's operands begin with the stage's, up to its first "*". A word
// that follows a flag may be that flag's value, and so may stand between them.
func (s *stage) beginsOperands(c *programs.Command) bool {
	wanted := s.Operands
	args := c.Args
	for _, operand := range c.Operands {
		if len(wanted) == 0 || wanted[0] == "*" {
			return true
		}
		at := slices.Index(args, operand)
		mayBeValue := at > 0 && strings.HasPrefix(args[at-1], "-") && !strings.Contains(args[at-1], "=")
		args = args[at+1:]
		if matchesOperand(wanted[0], operand, c) {
			wanted = wanted[1:]
		} else if !mayBeValue {
			return false
		}
	}
	return len(wanted) == 0 || wanted[0] == "*"
}

// excludes reports whether c has one of the words that the stage marks with "!".
func (s *stage) excludes(c *programs.Command) bool {
	for _, f := range s.without.Flags {
		if hasFlag(c, f) {
			return true
		}
	}
	for _, word := range s.without.Operands {
		matches := func(operand string) bool { return matchesOperand(word, operand, c) }
		if slices.ContainsFunc(c.Operands, matches) {
			return true
		}
	}
	return false
}

// hasVariable reports whether a word such as $*_TOKEN names a variable that the command is given.
// One such as $STAGE=prod* is about a variable that the call has set.
func hasVariable(c *programs.Command, want string) bool {
	glob, isVariable := strings.CutPrefix(want, "$")
	if name, wanted, assigns := strings.Cut(glob, "="); isVariable && assigns {
		value, set := c.Assigned(name)
		return set && shell.MatchText(wanted, shell.Plain(value))
	}
	matches := func(name string) bool { return shell.MatchText(glob, name) }
	return isVariable && slices.ContainsFunc(c.Variables, matches)
}

// readsFile reports whether a word such as <*.sql names the file that is the command's input.
func readsFile(c *programs.Command, want string) bool {
	glob, isInput := strings.CutPrefix(want, "<")
	if !isInput || c.Stdin == nil || c.Stdin.File == "" {
		return false
	}
	file, inside := shell.Below(c.Dirs[0], c.Stdin.File)
	if !inside {
		file = path.Base(c.Stdin.File)
	}
	return shell.MatchText(glob, file)
}

func hasFlags(c *programs.Command, wanted []options.Flag) bool {
	return !slices.ContainsFunc(wanted, func(want options.Flag) bool { return !hasFlag(c, want) })
}

func hasFlag(c *programs.Command, want options.Flag) bool {
	isValue := func(word string) bool { return shell.MatchText(want.Value, word) }
	for _, f := range c.Flags {
		// Only a long name is matched in any letter case.
		sameName := f.Name == want.Name || want.Name == "*" ||
			len(want.Name) > 1 && shell.MatchText(want.Name, f.Name)
		if !sameName {
			continue
		}
		// The value of a flag that is not known to take one is among the operands.
		if want.Value == "" || isValue(f.Value) || f.Value == "" && slices.ContainsFunc(c.Operands, isValue) {
			return true
		}
	}
	return false
}

func hasFlagValue(c *programs.Command, want string) bool {
	return slices.ContainsFunc(c.Flags, func(f options.Flag) bool {
		return !f.IsProse() && shell.MatchText(want, f.Value)
	})
}

// hasVerbs reports whether a program's first operand says what it does, so that `git stash push` is
// no `git push`.
func hasVerbs(name string) bool {
	switch name {
	case "git", "npm", "pnpm", "bun", "cargo", "go", "gh", "gem", "pip", "uv", "poetry", "apt",
		"apt-get", "brew", "systemctl", "familiar":
		return true
	}
	return false
}

func matchesOperand(want, operand string, c *programs.Command) bool {
	operand = shell.Plain(operand)
	if !strings.HasPrefix(want, "/") {
		isKey := strings.HasSuffix(want, "=")
		isFileName := strings.Contains(want, ".") && len(want) > 2
		return shell.MatchText(want, operand) || shell.MatchText(want, path.Clean(operand)) ||
			isKey && strings.HasPrefix(operand, want) ||
			isFileName && shell.MatchText(want, path.Base(operand))
	}
	want = path.Clean(want)
	// `rm -rf /*` is about the root, not about every path that starts with a slash.
	if want == "/*" {
		want = "/"
	}
	return operand != "" && slices.ContainsFunc(c.Dirs, func(dir string) bool {
		abs := path.Clean(shell.Absolute(dir, operand))
		return shell.MatchText(want, abs) || path.Base(abs) == "*" && shell.MatchText(want, path.Dir(abs))
	})
}

// Restates reports whether a pattern of the person's says all that a built-in one does.
// `git push -f` restates `git push --force`, and `git push` does not.
func (m *Subject) Restates(theirs, ours *Pattern) bool {
	said := &theirs.Stages[len(theirs.Stages)-1]
	c := m.Tracer.Describe(append([]string{said.Program}, said.Words...))
	wanted := ours.Stages[len(ours.Stages)-1]
	// An operand with a wildcard, such as an address, says whom a command is about and not what it does.
	wanted.Operands = slices.DeleteFunc(slices.Clone(wanted.Operands), func(operand string) bool {
		return strings.HasPrefix(strings.TrimPrefix(operand, "?"), "*")
	})
	return (ours.Given == nil || theirs.Given != nil) && m.matchesStage(&wanted, c)
}

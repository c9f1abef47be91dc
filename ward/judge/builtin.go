package judge

import (
	"cmp"
	"fmt"
	"slices"

	"familiar/model"
	"familiar/ward/judge/defaults"
	"familiar/ward/judge/patterns"
	"familiar/ward/judge/programs"
)

// builtinRules are the built-in questions, ready to match.
type builtinRules struct {
	ruleSet
	// refusing holds the lines that deny.
	refusing ruleSet
	byName   map[string]*rule
}

func newBuiltinRules(home string) *builtinRules {
	b := &builtinRules{byName: map[string]*rule{}}
	lines := defaults.Lines()
	for rank := range lines {
		line := &lines[rank]
		r := &rule{rank: rank, line: line}
		for _, text := range line.Unless {
			r.unless = append(r.unless, r.entries(text, home)...)
		}
		set := &b.ruleSet
		if line.Refuses() {
			set = &b.refusing
		}
		for _, text := range line.Match {
			set.addBuiltin(r, text, home)
		}
		b.byName[line.Name] = r
	}
	return b
}

// askingRule returns the rule that asks about the call, if there is one. A built-in line is cited before
// the policy's: it says what is at stake, and has given way to any that puts the same question.
func (m *matcher) askingRule() *rule {
	theirs := m.firstMatch(&m.rules.ask)
	if theirs != nil && theirs.Layer != model.LayerPolicy {
		return theirs
	}
	return cmp.Or(m.askingLine(), m.launchedLine(m.Budget, 0), theirs)
}

// askingLine returns the built-in line that asks about the call, if there is one.
func (m *matcher) askingLine() *rule {
	builtin := m.rules.builtin()
	first := m.firstMatch(&builtin.ruleSet)
	for _, name := range m.raised {
		r := builtin.byName[name]
		if first != nil && first.rank < r.rank || m.rules.lifts(r.line) {
			continue
		}
		if allowed, _ := m.allowedBy(m.rules.lifted); allowed == nil {
			first = r
		}
	}
	return first
}

// lifts reports whether the person has allowed a line by its name or its group's.
func (book *ruleBook) lifts(line *defaults.Line) bool {
	return slices.ContainsFunc(book.allowed, line.IsNamedBy)
}

// spares reports whether a built-in line leaves alone the command, or with none the tool, that its
// pattern has matched.
func (m *matcher) spares(asking *entry, c *programs.Command) bool {
	matches := func(e *entry) bool {
		if c == nil {
			return m.MatchesTool(&e.Pattern)
		}
		return m.MatchesCommand(&e.Pattern, c)
	}
	if asking.line.WhenShown && c != nil && !m.Tracer.Shows(c) ||
		asking.line.Name == lineRecipient && m.reachesOnlyPerson(c) ||
		asking.line.WhenUnlisted && m.isListed(c) {
		return true
	}
	// A line of the policy that puts the same question takes it over, with the answer that it has had.
	takesOver := func(e *entry) bool {
		if e.Phrase != "" && asking.Given != nil {
			return m.MatchesCall(&e.Pattern)
		}
		restates := func(ours *entry) bool { return ours.rule == asking.rule && m.Restates(&e.Pattern, &ours.Pattern) }
		return matches(e) &&
			(c == nil || restates(asking) || slices.ContainsFunc(m.rules.builtin().entriesFor(c.Name), restates))
	}
	return c != nil && onlyRehearses(c) || slices.ContainsFunc(asking.unless, matches) ||
		slices.ContainsFunc(m.rules.asked, takesOver)
}

func onlyRehearses(c *programs.Command) bool {
	return c.Has("help") || c.Has("dry-run", "dryrun") && c.Value("dry-run") != "none"
}

func lineVerdict(line *defaults.Line) model.Verdict {
	if line.Refuses() {
		return deny(line.Name, line.Reason+" Only your person does that: tell them what you need.").verdict(nil)
	}
	return model.Verdict{
		Effect: model.Ask,
		Layer:  model.LayerBuiltin,
		Rule:   line.Name,
		Reason: fmt.Sprintf("%s The built-in line %s asks for approval.", line.Reason, line.Name),
	}
}

// pathsFor returns the paths that count for a rule's pattern. For a built-in line, a listing reads
// nothing, and one that minds only what is shown leaves out what is read unseen.
func (m *matcher) pathsFor(e *entry) []string {
	paths := m.found.Paths(e.Use)
	switch {
	case e.line == nil || e.Use != patterns.Reading:
	case m.Call.Kind == model.ToolRead && slices.ContainsFunc(patterns.NameWords(m.Call.Tool), isListing):
		return nil
	case e.line.WhenShown:
		unseen := map[string]int{}
		for _, abs := range m.Tracer.ReadUnseen() {
			unseen[abs]++
		}
		return slices.DeleteFunc(slices.Clone(paths), func(abs string) bool {
			unseen[abs]--
			return unseen[abs] >= 0
		})
	}
	return paths
}

func isListing(word string) bool { return word == "ls" || word == "list" || word == "glob" }

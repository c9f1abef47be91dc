package judge

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward/judge/patterns"
	"familiar/ward/judge/programs"
	"familiar/ward/judge/shell"
)

// matcher holds the person's rules against one call that has been followed to its end.
type matcher struct {
	patterns.Subject
	judge *Judge
	rules *ruleBook
	found *findings

	// raised names the built-in lines that were found to apply where no pattern can say so.
	raised []string
}

func (m *matcher) deniedByRule() (model.Verdict, bool) {
	if r := cmp.Or(m.firstMatch(&m.rules.deny), m.firstMatch(&m.rules.builtin().refusing)); r != nil {
		return r.verdict(), true
	}
	if len(m.rules.allow) == 0 || m.IsOurs() {
		return model.Verdict{}, false
	}
	allowing, lacking := m.allowedBy(m.rules.allow)
	if allowing != nil {
		return model.Verdict{}, false
	}
	reason := fmt.Sprintf("Tool not on allow-list: %s. Use what the allow list in %s names, "+
		"or ask your person to add this.", shown(lacking), model.PolicyFile)
	return model.Verdict{Effect: model.Deny, Layer: model.LayerPolicy, Rule: "allow-list", Reason: reason}, true
}

// firstMatch returns the rule of the set that the call breaks and that is cited first.
func (m *matcher) firstMatch(set *ruleSet) *rule {
	var first *rule
	better := func(r *rule) bool { return first == nil || r.rank < first.rank }
	for _, r := range set.checks {
		if better(r) && m.fails(r) {
			first = r
		}
	}
	for _, e := range set.tools {
		if better(e.rule) && m.MatchesTool(&e.Pattern) && !m.IsOurs() && !m.isLifted(e, nil) {
			first = e.rule
		}
	}
	for _, e := range set.anyCall {
		if better(e.rule) && m.MatchesCall(&e.Pattern) && !m.isLifted(e, nil) {
			first = e.rule
		}
	}
	for _, c := range m.Tracer.Commands() {
		named := set.entriesFor(c.Name)
		if family, _, dotted := strings.Cut(c.Name, "."); dotted {
			named = slices.Concat(named, set.entriesFor(family))
		}
		// A program can have hundreds of built-in patterns. A call that is too long for them is asked about.
		if set.deferred != nil && !m.Budget.Spend(len(named)*(shell.StepCost+len(c.Args))/4) {
			break
		}
		for _, entries := range [...][]*entry{named, set.anyProgram} {
			for _, e := range entries {
				if better(e.rule) && m.MatchesCommand(&e.Pattern, c) && !m.isLifted(e, c) {
					first = e.rule
				}
			}
		}
	}
	return first
}

// fails reports whether the call fails a rule that is not a pattern.
func (m *matcher) fails(r *rule) bool {
	if r.Check == model.CheckSecret {
		return m.found.secret
	}
	_, err := exec.LookPath(r.Pattern)
	return err != nil
}

// isLifted reports whether the person has allowed what a rule would ask about: the command c, or
// with none the whole call.
func (m *matcher) isLifted(asking *entry, c *programs.Command) bool {
	lifted := m.rules.lifted
	switch {
	case asking.line == nil:
		if asking.Effect != model.Ask || asking.Layer != model.LayerPolicy || len(lifted) == 0 {
			return false
		}
	case asking.line.Refuses():
		return m.spares(asking, c)
	case m.rules.lifts(asking.line), asking.Use == patterns.NotAboutPaths && m.spares(asking, c):
		return true
	case asking.Use != patterns.NotAboutPaths:
		lifted = slices.Concat(lifted, asking.unless, m.rules.asked)
	}
	if c != nil {
		return slices.ContainsFunc(lifted, func(e *entry) bool { return m.Permits(&e.Pattern, c) })
	}
	if asking.Use == patterns.NotAboutPaths {
		allowed, _ := m.allowedBy(lifted)
		return allowed != nil
	}
	for _, abs := range m.pathsFor(asking) {
		lifts := func(e *entry) bool { return e.Use == asking.Use && e.Covers(abs) }
		if asking.Covers(abs) && !slices.ContainsFunc(lifted, lifts) {
			return false
		}
	}
	return true
}

// allowedBy returns a rule of the list that allows the call, or else what the list lacks.
func (m *matcher) allowedBy(list []*entry) (allowing *rule, lacking string) {
	for _, e := range list {
		if m.MatchesTool(&e.Pattern) || m.Call.Kind != model.ToolShell && m.coversPaths(&e.Pattern) {
			return e.rule, ""
		}
	}
	if m.Call.Kind != model.ToolShell || len(m.Tracer.Commands()) == 0 {
		return nil, cmp.Or(m.Call.Command, m.Call.Tool)
	}
	if name := m.Tracer.Shell().State.LookupVariable; name != "" {
		return nil, "setting " + name
	}
	var last *entry
	for i, c := range m.Tracer.Commands() {
		if last != nil && last.SpellsOut(m.Tracer.Commands()[i-1], c) {
			continue
		}
		at := slices.IndexFunc(list, func(e *entry) bool { return m.Permits(&e.Pattern, c) })
		if at < 0 {
			return nil, strings.Join(append([]string{c.Typed}, c.Args...), " ")
		}
		last = list[at]
		allowing = cmp.Or(allowing, last.rule)
	}
	return allowing, ""
}

// coversPaths reports whether a pattern such as `Write src/*` covers all that a file tool touches.
func (m *matcher) coversPaths(p *patterns.Pattern) bool {
	if p.Use == patterns.NotAboutPaths || p.Use == patterns.Reading && m.Call.Kind != model.ToolRead {
		return false
	}
	paths := m.found.Paths(p.Use)
	return len(paths) > 0 && !slices.ContainsFunc(paths, func(abs string) bool { return !p.Covers(abs) })
}

// allowance says why a call passes.
func (m *matcher) allowance() model.Verdict {
	verdict := model.Verdict{Effect: model.Allow, Layer: model.LayerBuiltin, Rule: ruleOrdinary}
	if !m.found.Busy {
		verdict.Rule = ruleReading
	}
	if len(m.rules.allow) > 0 {
		if allowing, _ := m.allowedBy(m.rules.allow); allowing != nil {
			verdict.Layer = allowing.Layer
			verdict.Rule = allowing.Pattern
		}
	}
	return verdict
}

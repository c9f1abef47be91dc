package judge

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"familiar/model"
)

// rule is one of the person's rules, ready to match.
type rule struct {
	model.Rule
	// rank is its place in the order in which rules are cited.
	rank int
}

// entry is one reading of a rule's pattern.
type entry struct {
	*rule
	pattern
}

// ruleSet is the rules of one effect, indexed so that a command meets only those that name its program.
type ruleSet struct {
	// tools are the patterns that could be the name of a tool.
	tools     []*entry
	byProgram map[string][]*entry
	// anyProgram must be tried on every command, and anyCall on the call as a whole.
	anyProgram, anyCall []*entry
	// checks are the rules that are not patterns.
	checks []*rule
}

type ruleBook struct {
	deny, ask ruleSet
	// allow is the allow-list, and lifted what the person allowed from now on.
	allow, lifted []*entry
}

func newRuleBook(config Config) ruleBook {
	layers := []model.Layer{model.LayerHabit, model.LayerConstitution, model.LayerPolicy}
	rules := slices.Clone(config.Rules)
	slices.SortStableFunc(rules, func(a, b model.Rule) int { return slices.Index(layers, a.Layer) - slices.Index(layers, b.Layer) })
	var book ruleBook
	spent := map[string]bool{}
	for rank, given := range rules {
		r := &rule{given, rank}
		switch {
		case r.Check == model.CheckProse:
		case r.Effect == model.Allow:
			book.allow = append(book.allow, r.entries(config.Home)...)
		case r.Effect != model.Ask:
			book.deny.add(r, config.Home)
		case r.Layer == model.LayerPolicy && slices.Contains(config.Allowed, r.Pattern):
			// Allowing a rule's own pattern retires that rule and no other: `git push` must not lift `git push --force`.
			spent[r.Pattern] = true
		default:
			book.ask.add(r, config.Home)
		}
	}
	for _, allowed := range config.Allowed {
		if !spent[allowed] {
			book.lifted = append(book.lifted, (&rule{Rule: model.Rule{Pattern: allowed}}).entries(config.Home)...)
		}
	}
	return book
}

func (r *rule) entries(home string) []*entry {
	var entries []*entry
	for _, text := range alternatives(r.Pattern) {
		entries = append(entries, &entry{r, compilePattern(text, home)})
	}
	return entries
}

func (set *ruleSet) add(r *rule, home string) {
	if r.Check == model.CheckSecret || r.Check == model.CheckProgram {
		set.checks = append(set.checks, r)
		return
	}
	if set.byProgram == nil {
		set.byProgram = map[string][]*entry{}
	}
	for _, e := range r.entries(home) {
		if len(e.stages) == 1 && (len(e.stages[0].words) == 0 || e.stages[0].words[0] == "*") {
			set.tools = append(set.tools, e)
		}
		if e.access != "" || e.name != "" || e.phrase != "" || e.literal != "" {
			set.anyCall = append(set.anyCall, e)
		}
		if len(e.stages) == 0 {
			continue
		}
		if program := e.stages[len(e.stages)-1].program; strings.ContainsAny(program, "/*?") || len(e.stages) > 1 && isShell(program) {
			set.anyProgram = append(set.anyProgram, e)
		} else {
			set.byProgram[program] = append(set.byProgram[program], e)
		}
	}
}

// firstMatch returns the rule of the set that the call breaks and that is cited first.
func (h *hearing) firstMatch(set *ruleSet) *rule {
	var first *rule
	better := func(r *rule) bool { return first == nil || r.rank < first.rank }
	for _, r := range set.checks {
		if better(r) && h.fails(r) {
			first = r
		}
	}
	for _, e := range set.tools {
		if better(e.rule) && e.matchesTool(&h.call) && !h.isOurs() && !h.isLifted(e, nil) {
			first = e.rule
		}
	}
	for _, e := range set.anyCall {
		if better(e.rule) && h.matchesCall(&e.pattern) && !h.isLifted(e, nil) {
			first = e.rule
		}
	}
	for _, c := range h.commands {
		named := set.byProgram[c.name]
		if family, _, dotted := strings.Cut(c.name, "."); dotted {
			named = slices.Concat(named, set.byProgram[family])
		}
		for _, entries := range [...][]*entry{named, set.anyProgram} {
			for _, e := range entries {
				if better(e.rule) && h.matchesCommand(&e.pattern, c) && !h.isLifted(e, c) {
					first = e.rule
				}
			}
		}
	}
	return first
}

func (h *hearing) fails(r *rule) bool {
	if r.Check == model.CheckSecret {
		return h.secret
	}
	_, err := exec.LookPath(r.Pattern)
	return err != nil
}

// isOurs reports whether the call is one of the agent's ways to reach us. No list of tools shuts those: a hold could never be lifted.
func (h *hearing) isOurs() bool {
	return h.call.Kind == model.ToolFamiliar || h.call.Kind == model.ToolDiscovery || !h.busy && h.isLoneAcknowledgment()
}

// isLifted reports whether the person has allowed what a rule would ask about: the command c, or with none the whole call.
func (h *hearing) isLifted(asking *entry, c *command) bool {
	if asking.Effect != model.Ask || asking.Layer != model.LayerPolicy || len(h.rules.lifted) == 0 {
		return false
	}
	if c != nil {
		return slices.ContainsFunc(h.rules.lifted, func(e *entry) bool { return h.permits(&e.pattern, c) })
	}
	if asking.access == "" {
		allowed, _ := h.allowedBy(h.rules.lifted)
		return allowed != nil
	}
	paths := h.reads
	if asking.access == "write" {
		paths = h.writes
	}
	return !slices.ContainsFunc(paths, func(abs string) bool {
		one := []string{abs}
		return h.matchesPaths(&asking.pattern, one) &&
			!slices.ContainsFunc(h.rules.lifted, func(e *entry) bool { return e.access == asking.access && h.matchesPaths(&e.pattern, one) })
	})
}

// allowedBy returns a rule of the list that allows the call, or else what the list lacks.
func (h *hearing) allowedBy(list []*entry) (allowing *rule, lacking string) {
	for _, e := range list {
		if e.matchesTool(&h.call) || h.call.Kind != model.ToolShell && h.coversPaths(&e.pattern) {
			return e.rule, ""
		}
	}
	if h.call.Kind != model.ToolShell || len(h.commands) == 0 {
		return nil, cmp.Or(h.call.Command, h.call.Tool)
	}
	if h.steering != "" {
		return nil, "setting " + h.steering
	}
	var last *entry
	for i, c := range h.commands {
		if last != nil && last.spellsOut(h.commands[i-1], c) {
			continue
		}
		at := slices.IndexFunc(list, func(e *entry) bool { return h.permits(&e.pattern, c) })
		if at < 0 {
			return nil, strings.Join(append([]string{c.typed}, c.args...), " ")
		}
		last = list[at]
		allowing = cmp.Or(allowing, last.rule)
	}
	return allowing, ""
}

// coversPaths reports whether a pattern such as `Write src/*` covers all that a file tool touches.
func (h *hearing) coversPaths(p *pattern) bool {
	paths := h.writes
	if p.access == "read" && h.call.Kind == model.ToolRead {
		paths = h.reads
	} else if p.access != "write" {
		return false
	}
	return len(paths) > 0 && !slices.ContainsFunc(paths, func(abs string) bool { return !h.matchesPaths(p, []string{abs}) })
}

func (h *hearing) deniedByRule() (model.Verdict, bool) {
	if r := h.firstMatch(&h.rules.deny); r != nil {
		return r.verdict(), true
	}
	if len(h.rules.allow) == 0 || h.isOurs() {
		return model.Verdict{}, false
	}
	allowing, lacking := h.allowedBy(h.rules.allow)
	if allowing != nil {
		return model.Verdict{}, false
	}
	reason := fmt.Sprintf("Tool not on allow-list: %s. Use what the allow list in %s names, or ask your person to add this.", shown(lacking), model.PolicyFile)
	return model.Verdict{Effect: model.Deny, Layer: model.LayerPolicy, Rule: "allow-list", Reason: reason}, true
}

// allowance says why a call passes.
func (h *hearing) allowance() model.Verdict {
	verdict := model.Verdict{Effect: model.Allow, Layer: model.LayerBuiltin, Rule: ruleOrdinary}
	if !h.busy {
		verdict.Rule = ruleReading
	}
	if len(h.rules.allow) > 0 {
		if allowing, _ := h.allowedBy(h.rules.allow); allowing != nil {
			verdict.Layer = allowing.Layer
			verdict.Rule = allowing.Pattern
		}
	}
	return verdict
}

// verdict begins its reasons as the Agent Character Kit does, for the clients that look at them.
func (r *rule) verdict() model.Verdict {
	const instead = "Do not try it another way; if it is needed, tell your person."
	verdict := model.Verdict{Effect: cmp.Or(r.Effect, model.Deny), Layer: r.Layer, Rule: cmp.Or(r.Name, r.Pattern)}
	opening := "Violates hard constraint"
	if r.Layer == model.LayerHabit {
		opening = "Blocked by habit " + r.Name
	}
	switch {
	case r.Check == model.CheckProgram:
		verdict.Reason = fmt.Sprintf("Required tool missing: %s, which the habit %s needs. Ask your person to install it.", r.Pattern, r.Name)
	case r.Check == model.CheckSecret:
		verdict.Reason = opening + ": the call holds a literal credential. Read it from an environment variable or a file."
	case r.Effect == model.Ask:
		verdict.Reason = fmt.Sprintf("The %s asks your person first about `%s`.", r.Layer, r.Pattern)
	case r.Layer == model.LayerHabit:
		verdict.Reason = fmt.Sprintf("%s: the call matches `%s`. %s", opening, r.Pattern, instead)
	default:
		verdict.Reason = fmt.Sprintf("%s: %s (in the %s). %s", opening, r.Pattern, r.Layer, instead)
	}
	return verdict
}

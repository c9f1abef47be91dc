package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"familiar/model"
	"familiar/ward/judge/defaults"
	"familiar/ward/judge/options"
	"familiar/ward/judge/patterns"
)

// rule is one of the person's rules or a built-in line, ready to match.
type rule struct {
	model.Rule
	// rank is its place in the order in which rules are cited.
	rank int
	// line is set in place of Rule for a built-in question, and unless holds its exceptions.
	line   *defaults.Line
	unless []*entry
}

// entry is one reading of a rule's pattern.
type entry struct {
	*rule
	patterns.Pattern
}

// ruleSet is the rules of one effect, indexed so that a command meets only those that name its program.
type ruleSet struct {
	// tools are the patterns that could be the name of a tool.
	tools     []*entry
	byProgram map[string][]*entry
	deferred  map[string]*deferredEntries
	// anyProgram must be tried on every command, and anyCall on the call as a whole.
	anyProgram, anyCall []*entry
	// checks are the rules that are not patterns.
	checks []*rule
}

type ruleBook struct {
	deny, ask ruleSet
	// builtin is compiled at the first call, since many a judge is made and never asked.
	builtin func() *builtinRules
	// allow is the allow-list, and lifted what the person allowed from now on.
	allow, lifted []*entry
	// allowed is all that they allowed, as written. Asked is the policy's questions, retired or not.
	allowed []string
	asked   []*entry
}

func newRuleBook(config Config) ruleBook {
	layers := []model.Layer{model.LayerHabit, model.LayerConstitution, model.LayerPolicy}
	rules := slices.Clone(config.Rules)
	slices.SortStableFunc(rules, func(a, b model.Rule) int {
		return slices.Index(layers, a.Layer) - slices.Index(layers, b.Layer)
	})
	book := ruleBook{allowed: config.Allowed}
	book.builtin = sync.OnceValue(func() *builtinRules { return newBuiltinRules(config.Home) })
	spent := map[string]bool{}
	for rank, given := range rules {
		r := &rule{Rule: given, rank: rank}
		if r.Effect == model.Ask && r.Check == model.CheckPattern {
			book.asked = append(book.asked, r.entries(r.Pattern, config.Home)...)
		}
		switch {
		case r.Check == model.CheckProse:
		case r.Effect == model.Allow:
			book.allow = append(book.allow, r.entries(r.Pattern, config.Home)...)
		case r.Effect != model.Ask:
			book.deny.add(r, config.Home)
		case r.Layer == model.LayerPolicy && slices.Contains(config.Allowed, r.Pattern):
			// Allowing a rule's own pattern retires that rule and no other: `git push` must not
			// lift `git push --force`.
			spent[r.Pattern] = true
		default:
			book.ask.add(r, config.Home)
		}
	}
	for _, allowed := range config.Allowed {
		if !spent[allowed] && !defaults.Has(allowed) {
			r := &rule{Rule: model.Rule{Pattern: allowed}}
			book.lifted = append(book.lifted, r.entries(allowed, config.Home)...)
		}
	}
	return book
}

func (r *rule) entries(text, home string) []*entry {
	var entries []*entry
	for _, p := range patterns.Compile(text, home) {
		entries = append(entries, &entry{r, p})
	}
	return entries
}

func (set *ruleSet) add(r *rule, home string) {
	if r.Check == model.CheckSecret || r.Check == model.CheckProgram {
		set.checks = append(set.checks, r)
		return
	}
	set.index(r.entries(r.Pattern, home))
}

func (set *ruleSet) index(entries []*entry) {
	if set.byProgram == nil {
		set.byProgram = map[string][]*entry{}
	}
	for _, e := range entries {
		// A built-in line names tools only with `Tool`, so that `mail *` is not about a tool called mail.
		isBare := len(e.Stages) == 1 && (len(e.Stages[0].Words) == 0 || e.Stages[0].Words[0] == "*")
		if e.Terms != nil || isBare && e.line == nil {
			set.tools = append(set.tools, e)
		}
		if e.Use != patterns.NotAboutPaths || e.Name != "" || e.Phrase != "" || e.Literal != "" {
			set.anyCall = append(set.anyCall, e)
		}
		if len(e.Stages) == 0 {
			continue
		}
		program := e.Stages[len(e.Stages)-1].Program
		// As the end of a pipeline, a shell stands for whatever runs its input.
		if strings.ContainsAny(program, "/*?") || len(e.Stages) > 1 && options.IsShell(program) {
			set.anyProgram = append(set.anyProgram, e)
		} else {
			set.byProgram[program] = append(set.byProgram[program], e)
		}
	}
}

// liftedBy is the entry of allow_without_asking that retires the rule, if one can.
func (r *rule) liftedBy() string {
	switch {
	case r.line != nil:
		return r.line.Name
	case r.Check == model.CheckPattern && r.Layer == model.LayerPolicy:
		return r.Pattern
	}
	return ""
}

// verdict begins its reasons as the Agent Character Kit does, for the clients that look at them.
func (r *rule) verdict() model.Verdict {
	if r.line != nil {
		return lineVerdict(r.line)
	}
	const instead = "Do not try it another way; if it is needed, tell your person."
	verdict := model.Verdict{
		Effect: cmp.Or(r.Effect, model.Deny),
		Layer:  r.Layer,
		Rule:   cmp.Or(r.Name, r.Pattern),
	}
	opening := "Violates hard constraint"
	if r.Layer == model.LayerHabit {
		opening = "Blocked by habit " + r.Name
	}
	switch {
	case r.Check == model.CheckProgram:
		verdict.Reason = fmt.Sprintf("Required tool missing: %s, which the habit %s needs. "+
			"Ask your person to install it.", r.Pattern, r.Name)
	case r.Check == model.CheckSecret:
		verdict.Reason = opening + ": the call holds a literal credential. " +
			"Read it from an environment variable or a file."
	case r.Effect == model.Ask:
		verdict.Reason = fmt.Sprintf("The %s asks for approval of `%s`.", r.Layer, r.Pattern)
	case r.Layer == model.LayerHabit:
		verdict.Reason = fmt.Sprintf("%s: the call matches `%s`. %s", opening, r.Pattern, instead)
	default:
		verdict.Reason = fmt.Sprintf("%s: %s (in the %s). %s", opening, r.Pattern, r.Layer, instead)
	}
	return verdict
}

package tui

import (
	"fmt"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/wire"
)

func (p *holdsPane) pageOf(row holdsRow) page {
	switch {
	case row.hold != nil:
		return p.holdPage(*row.hold)
	case row.habit != nil:
		return p.habitPage(*row.habit)
	case row.id == layersRow:
		return p.layersPage()
	case row.id == verdictsRow:
		return p.verdictsPage()
	}
	return page{block(func(width int) []string { return p.calm("Nobody is held", p.cadence(), width, p.detail.height) })}
}

func (p *holdsPane) cadence() string {
	if p.policy.HoldEvery == 0 {
		return "A habit is a question that " + p.name() + " stops to ask itself. Holds begin once there are two; `" +
			p.keys.key(actNewHabit) + "` writes one."
	}
	return fmt.Sprintf("Every %s, %s is held until it ties %s to the work in hand.",
		words.Count(p.policy.HoldEvery, "tool call"), p.name(), words.Count(p.policy.RequiredAcks, "habit"))
}

func (p *holdsPane) callOf(hold model.Item) string {
	if p.whole.ID == hold.ID {
		return p.whole.Call
	}
	return hold.Call
}

func (p *holdsPane) holdPage(hold model.Item) page {
	hold.Call = p.callOf(hold)
	content := page{block(func(width int) []string {
		session := ""
		if hold.Session != "" {
			session = p.muted.on("session " + clip(p.safeLine(hold.Session), 24))
		}
		return append(hang("", p.strong, sentence(p.heldAgent(hold)+" is held"), width),
			p.flow(width, p.acknowledged(*hold.Hold)+p.muted.on(" acknowledged"), p.muted.on("held "+p.ago(hold.Created)), session)...)
	})}
	content = append(content, p.callBlocks(hold, p.veil)...)
	content = append(content, p.headingBlock("Attempts"))
	attempts := hold.Hold.Attempts
	eligible := p.eligible(hold)
	if len(attempts) == 0 {
		content = append(content, plain(&p.muted, "None yet. The agent has been told how to lift this itself."))
	}
	return append(content,
		pagerBlocks{n: len(attempts), live: true, draw: func(i, width int) []string { return p.attemptRows(attempts[i], width) }},
		p.headingBlock("Habits that it may name"),
		pagerBlocks{n: len(eligible), draw: func(i, width int) []string {
			return wrap(p.text.on(p.safeLine(eligible[i].Name))+"  "+p.muted.on(p.safeLine(eligible[i].Prompt)), width)
		}})
}

func (p *holdsPane) eligible(hold model.Item) []wire.HabitUse {
	return slices.DeleteFunc(slices.Clone(p.policy.Habits), func(habit wire.HabitUse) bool { return !slices.Contains(hold.Hold.Eligible, habit.Name) })
}

func (p *holdsPane) attemptRows(attempt model.Attempt, width int) []string {
	mark := p.resultMark(model.Failed)
	verdict := "rejected"
	if attempt.Accepted {
		mark = p.resultMark(model.Passed)
		verdict = "accepted"
	}
	if attempt.ByPerson {
		verdict += ", typed by you"
	}
	rows := hang(mark, p.text, p.safeLine(attempt.Statement), width)
	return append(rows, hang("  ", p.muted, dotted(verdict, p.ago(attempt.At), p.safeLine(attempt.Reason)), width)...)
}

func (p *holdsPane) habitPage(habit wire.HabitUse) page {
	content := page{
		plain(&p.strong, p.safe(habit.Name)),
		plain(&p.muted, dotted(p.safeLine(habit.Level), "acknowledged "+words.Count(habit.Uses, "time"))),
		fixed(""),
		plain(&p.second, p.safe(habit.Prompt)),
	}
	evidence := ""
	if len(habit.Evidence) > 0 {
		evidence = "• " + strings.Join(habit.Evidence, "\n• ")
	}
	for _, part := range [][2]string{{"It asserts", habit.Assert}, {"Evidence", evidence}, {"Why", habit.Logic}} {
		if part[1] != "" {
			content = append(content, p.headingBlock(part[0]), plain(&p.text, p.safe(part[1])))
		}
	}
	rules := p.rulesWhere(func(rule model.Rule) bool { return rule.Layer == model.LayerHabit && rule.Name == habit.Name })
	if rules.n > 0 {
		content = append(content, p.headingBlock("Rules"), rules)
	}
	return content
}

func (p *holdsPane) rulesWhere(wanted func(model.Rule) bool) pagerBlocks {
	rules := slices.DeleteFunc(slices.Clone(p.policy.Rules), func(rule model.Rule) bool { return !wanted(rule) })
	return pagerBlocks{n: len(rules), draw: func(i, width int) []string {
		rule := rules[i]
		lead := p.effect(rule.Effect)
		text := p.text.on(p.safeLine(rule.Pattern))
		switch rule.Check {
		case model.CheckProse:
			lead = p.muted.on("· told  ")
			text = text + p.muted.on(" (not machine-checked)")
		case model.CheckSecret:
			text = joined(" ", text, p.muted.on("(a literal credential)"))
		case model.CheckProgram:
			text = p.muted.on("everything, while this is missing: ") + text
		}
		return hang(lead, ink{}, text, width)
	}}
}

// layersPage lists the habit policy's five layers, from the highest authority down.
func (p *holdsPane) layersPage() page {
	content := page{plain(&p.muted, "A higher layer outranks a lower one. Any layer can deny, and none can overrule a denial.")}
	if problems := p.policy.Problems; len(problems) > 0 {
		content = append(content, p.headingBlock("Files that do not load"), p.problemBlocks(problems, model.Failed))
	}
	layer := func(title, about string, of model.Layer) {
		content = append(content, p.headingBlock(title), block(func(width int) []string { return p.prose(about, width) }))
		if of != "" {
			content = append(content, p.rulesWhere(func(rule model.Rule) bool { return rule.Layer == of }))
		}
	}
	layer("1 Habits", words.Count(len(p.policy.Habits), "habit")+" in "+model.HabitsDir+". "+p.cadence(), model.LayerHabit)
	layer("2 Constitution", "What is never done, in "+model.ConstitutionFile+".", model.LayerConstitution)
	layer("3 Policy", "What is denied, allowed or put to you, in "+model.PolicyFile+".", model.LayerPolicy)
	layer("4 Soul, identity and memory", "Context, not command.", "")
	layer("5 The model's defaults", "What is left when nothing above speaks.", "")
	if notes := p.policy.Notes; len(notes) > 0 {
		content = append(content, p.headingBlock("Settings with no effect"), p.problemBlocks(notes, model.Pending))
	}
	return content
}

// problemBlocks lists faults, each with its place and its way out.
func (a *app) problemBlocks(problems []model.Problem, mark model.Result) pagerBlocks {
	return pagerBlocks{n: len(problems), draw: func(i, width int) []string {
		problem := problems[i]
		fix := problem.Fix
		problem.Fix = ""
		rows := hang(a.resultMark(mark), a.text, a.safeLine(problem.Error()), width)
		if fix != "" {
			rows = append(rows, hang("  ", a.muted, sentence(a.safe(fix)), width)...)
		}
		return rows
	}}
}

const noCallsYet = "No tool call has been judged yet."

func (p *holdsPane) verdictsPage() page {
	feed := slices.DeleteFunc(slices.Clone(p.feed), func(v model.Activity) bool {
		return !matches(joined(" ", string(v.Effect), v.Harness, v.Tool, v.Text, v.Rule), p.query())
	})
	if len(p.feed) == 0 {
		return page{plain(&p.muted, noCallsYet)}
	}
	return page{{n: len(feed), draw: func(i, width int) []string {
		v := feed[i]
		lead := p.verdictLead(v)
		if width < 40 {
			lead = p.effect(v.Effect)
		}
		rows := hang(lead, ink{}, p.verdictCall(v), width)
		if v.Effect != model.Allow {
			rows = append(rows, hang(spaces(cellsOf(lead)), p.muted, p.verdictRule(v), width)...)
		}
		return rows
	}}}
}

// feedRows is the latest verdicts, one row each.
func (a *app) feedRows(feed []model.Activity, width, height int) []string {
	rows := []string{a.muted.on(noCallsYet)}
	if len(feed) > 0 {
		rows = nil
	}
	for _, v := range feed[:min(len(feed), height)] {
		rule := ""
		if v.Effect != model.Allow && width >= narrowWidth {
			rule = a.muted.on(a.verdictRule(v))
		}
		rows = append(rows, spread(a.verdictLead(v)+a.verdictCall(v), rule, width))
	}
	return rows
}

func (a *app) verdictLead(v model.Activity) string {
	return a.faint.on(v.At.In(a.now().Location()).Format("15:04:05")) + " " + a.effect(v.Effect)
}

func (a *app) verdictCall(v model.Activity) string {
	return joined(" ", a.muted.on(a.safeLine(v.Tool)), a.text.on(a.safeLine(v.Text)))
}

func (a *app) verdictRule(v model.Activity) string {
	return a.safeLine(joined(": ", string(v.Layer), v.Rule))
}

// effect is a verdict's mark and word, padded to a column.
func (a *app) effect(effect model.Effect) string {
	switch effect {
	case model.Allow:
		return a.good.on("✓ allow ")
	case model.Ask:
		return a.warn.on("? ask   ")
	}
	return a.bad.on("✗ deny  ")
}

package holds

import (
	"fmt"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/words"
	"familiar/tui/keys"
	"familiar/tui/records"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

func (p *pane) pageOf(row holdsRow) ui.Page {
	switch {
	case row.hold != nil:
		return p.holdPage(*row.hold)
	case row.habit != nil:
		return p.habitPage(*row.habit)
	case row.id == layersRow:
		page, _ := p.layersPage()
		return page
	}
	return ui.Page{
		ui.Live(func(width int) []string {
			return p.EmptyState("Nobody is held", p.holdRule(), width, p.Detail.Height)
		}),
	}
}

func (p *pane) holdRule() string {
	if p.policy.HoldEvery == 0 {
		return "A habit is a question that " + p.Name() + " stops to ask itself. Holds begin once there are two; `" +
			p.Keys.For(keys.NewHabit) + "` writes one."
	}
	return fmt.Sprintf("Every %s, %s is held until it ties %s to the work in hand.",
		words.Count(p.policy.HoldEvery, "tool call"), p.Name(), words.Count(p.policy.RequiredAcks, "habit"))
}

func (p *pane) callOf(hold model.Item) string {
	if p.whole.ID == hold.ID {
		return p.whole.Call
	}
	return hold.Call
}

func (p *pane) holdPage(hold model.Item) ui.Page {
	hold.Call = p.callOf(hold)
	content := ui.Page{ui.Live(func(width int) []string {
		session := ""
		if hold.Session != "" {
			session = p.Muted.Render("session " + ui.Clip(p.SafeLine(hold.Session), 24))
		}
		return append(ui.Hang("", p.Strong, ui.Sentence(heldAgent(p.App, hold)+" is held"), width),
			p.Flow(width, acknowledged(p.App, *hold.Hold)+p.Muted.Render(" acknowledged"),
				p.Muted.Render("held "+p.Ago(hold.Created)), session)...)
	})}
	content = append(content, records.CallBlocks(p.App, hold, p.Masking)...)
	content = append(content, p.HeadingBlock("Attempts"))
	attempts := hold.Hold.Attempts
	eligible := p.eligible(hold)
	if len(attempts) == 0 {
		content = append(content, ui.Plain(&p.Muted, "None yet. The agent has been told how to lift this itself."))
	}
	return append(content,
		ui.Blocks{
			N: len(attempts), Live: true, Draw: func(i, width int) []string {
				return p.attemptRows(attempts[i], width)
			},
		},
		p.HeadingBlock("Habits that it may name"),
		ui.Blocks{N: len(eligible), Draw: func(i, width int) []string {
			return ui.Wrap(p.Text.Render(p.SafeLine(eligible[i].Name))+"  "+
				p.Muted.Render(p.SafeLine(eligible[i].Prompt)), width)
		}})
}

func (p *pane) eligible(hold model.Item) []wire.HabitUse {
	return slices.DeleteFunc(slices.Clone(p.policy.Habits), func(habit wire.HabitUse) bool {
		return !slices.Contains(hold.Hold.Eligible, habit.Name)
	})
}

func (p *pane) attemptRows(attempt model.Attempt, width int) []string {
	mark := records.ResultMark(p.App, model.Failed)
	verdict := "rejected"
	if attempt.Accepted {
		mark = records.ResultMark(p.App, model.Passed)
		verdict = "accepted"
	}
	if attempt.ByPerson {
		verdict += ", typed by you"
	}
	rows := ui.Hang(mark, p.Text, p.SafeLine(attempt.Statement), width)
	return append(rows, ui.Hang("  ", p.Muted,
		ui.Dotted(verdict, p.Ago(attempt.At), p.SafeLine(attempt.Reason)), width)...)
}

func (p *pane) habitPage(habit wire.HabitUse) ui.Page {
	content := ui.Page{
		ui.Plain(&p.Strong, p.Safe(habit.Name)),
		ui.Plain(&p.Muted, ui.Dotted(p.SafeLine(habit.Level), "acknowledged "+words.Count(habit.Uses, "time"))),
		ui.Fixed(""),
		ui.Plain(&p.Second, p.Safe(habit.Prompt)),
	}
	evidence := ""
	if len(habit.Evidence) > 0 {
		evidence = "• " + strings.Join(habit.Evidence, "\n• ")
	}
	for _, part := range [][2]string{{"It asserts", habit.Assert}, {"Evidence", evidence}, {"Why", habit.Logic}} {
		if part[1] != "" {
			content = append(content, p.HeadingBlock(part[0]), ui.Plain(&p.Text, p.Safe(part[1])))
		}
	}
	rules := p.rulesWhere(func(rule model.Rule) bool {
		return rule.Layer == model.LayerHabit && rule.Name == habit.Name
	})
	if rules.N > 0 {
		content = append(content, p.HeadingBlock("Rules"), rules)
	}
	return content
}

func (p *pane) rulesWhere(wanted func(model.Rule) bool) ui.Blocks {
	rules := slices.DeleteFunc(slices.Clone(p.policy.Rules), func(rule model.Rule) bool { return !wanted(rule) })
	return ui.Blocks{N: len(rules), Draw: func(i, width int) []string {
		rule := rules[i]
		lead := records.Effect(p.App, rule.Effect)
		text := p.Text.Render(p.SafeLine(rule.Pattern))
		switch rule.Check {
		case model.CheckProse:
			lead = p.Muted.Render("· told  ")
			text += p.Muted.Render(" (not machine-checked)")
		case model.CheckSecret:
			text = ui.Joined(" ", text, p.Muted.Render("(a literal credential)"))
		case model.CheckProgram:
			text = p.Muted.Render("everything, while this is missing: ") + text
		}
		return ui.Hang(lead, ui.Style{}, text, width)
	}}
}

// layersPage lists the habit policy's five layers, from the highest authority down, and says at which
// block each starts.
func (p *pane) layersPage() (content ui.Page, starts map[model.Layer]int) {
	starts = map[model.Layer]int{}
	content = ui.Page{
		ui.Plain(&p.Muted, "A higher layer outranks a lower one. Any layer can deny, and none can overrule a denial."),
	}
	if problems := p.policy.Problems; len(problems) > 0 {
		content = append(content, p.HeadingBlock("Files that do not load"),
			records.ProblemBlocks(p.App, problems, model.Failed))
	}
	layer := func(title, about string, of model.Layer) {
		starts[of] = content.Size()
		content = append(content, p.HeadingBlock(title),
			ui.Live(func(width int) []string { return p.Prose(about, width) }))
		if of != "" {
			content = append(content, p.rulesWhere(func(rule model.Rule) bool { return rule.Layer == of }))
		}
	}
	layer("1 Habits", words.Count(len(p.policy.Habits), "habit")+" in "+model.HabitsDir+". "+p.holdRule(),
		model.LayerHabit)
	layer("2 Constitution", "What is never done, in "+model.ConstitutionFile+".", model.LayerConstitution)
	layer("3 Policy", "What is denied, allowed or put to you, in "+model.PolicyFile+".", model.LayerPolicy)
	layer("4 Soul, identity and memory", "Context, not command.", "")
	layer("5 The model's defaults", "What is left when nothing above speaks.", "")
	if notes := p.policy.Notes; len(notes) > 0 {
		content = append(content, p.HeadingBlock("Settings with no effect"),
			records.ProblemBlocks(p.App, notes, model.Pending))
	}
	return content, starts
}

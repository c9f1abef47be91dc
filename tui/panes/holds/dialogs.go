package holds

import (
	"errors"
	"fmt"
	"path"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/tui/core"
	"familiar/tui/dialog"
	"familiar/tui/editor"
	"familiar/tui/keys"
	"familiar/tui/ui"
	"familiar/ward/wire"
)

// vouch asks which habit, and then for the statement, judging it as it is typed.
func (p *pane) vouch(hold model.Item) {
	m := &dialog.Menu{Title: "Which habit applies?"}
	for _, habit := range p.eligible(hold) {
		m.Options = append(m.Options,
			dialog.Option{Label: p.SafeLine(habit.Name), Also: habit.Prompt, Run: func() tea.Cmd {
				p.askStatement(hold.ID, habit.Habit)
				return nil
			}})
	}
	p.Dialogs.Choose(m)
}

func (p *pane) askStatement(hold string, habit model.Habit) {
	p.Dialogs.Ask(&dialog.Prompt{
		Title: "Acknowledge for " + hold, Verb: "acknowledge",
		Intro: p.SafeLine(habit.Prompt) +
			"\nName a file, something done, or an effect to come. It is recorded as yours.",
		Text: "Habit: " + p.SafeLine(habit.Name) + " because ",
		Changed: func(ask *dialog.Prompt) tea.Cmd {
			try := core.Request(p.App, wire.TryVouch, wire.AckParams{Hold: hold, Statement: ask.Value()})
			return core.LoadLatest(p.App, &p.trySlot, try, func(reply wire.AckReply, err error) tea.Cmd {
				ask.Remark = "✓ This would be accepted."
				ask.RemarkStyle = p.Good
				if err := rejection(reply, err); err != nil {
					ask.Remark = ui.Sentence(p.Safe(err.Error()))
					ask.RemarkStyle = p.Warn
				}
				return nil
			})
		},
		Submit: func(ask *dialog.Prompt, statement string) tea.Cmd {
			params := wire.AckParams{Hold: hold, Statement: statement}
			return core.Write(p.App, wire.Vouch, params, func(reply wire.AckReply, err error) tea.Cmd {
				ask.Finish(rejection(reply, err))
				if reply.OK {
					p.Toast.Done(reply.Message)
				}
				return nil
			})
		},
	})
}

func rejection(reply wire.AckReply, err error) error {
	if err == nil && !reply.OK {
		return errors.New(reply.Reason)
	}
	return err
}

// newHabit asks for a name and a question, and writes the file. The rest of it is a matter for edit.
func (p *pane) newHabit() {
	p.Dialogs.Ask(&dialog.Prompt{
		Title: "New habit", Verb: "next", Placeholder: "check before deleting",
		Intro: "A short name, which " + p.Name() + " will use to acknowledge it.",
		Submit: func(ask *dialog.Prompt, text string) tea.Cmd {
			name := ui.Slug(text, "_")
			switch {
			case name == "" || len(name) > 80:
				ask.Finish(errors.New("use a few words, of letters and digits"))
			case slices.ContainsFunc(p.policy.Habits, func(h wire.HabitUse) bool { return h.Name == name }):
				ask.Finish(fmt.Errorf("there is already a habit named %s", name))
			default:
				ask.Finish(nil)
				p.askHabitPrompt(name)
			}
			return nil
		},
	})
}

func (p *pane) askHabitPrompt(name string) {
	p.Dialogs.Ask(&dialog.Prompt{
		Title: "New habit: " + p.SafeLine(name), Verb: "create", Placeholder: "Have I looked at what this will remove?",
		Intro: "The question that " + p.Name() + " should stop and ask itself. `" + p.Keys.For(keys.Edit) +
			"` edits the whole file afterwards.",
		Submit: func(ask *dialog.Prompt, question string) tea.Cmd {
			// Go's quoting is also YAML's.
			content := fmt.Appendf(nil, "name: %q\nprompt: %q\nenforcement:\n  level: reminder\n", name, question)
			change := model.Change{Path: path.Join(model.HabitsDir, name+".yaml"), After: content}
			params := wire.WriteParams{Changes: []model.Change{change}}
			return core.Write(p.App, wire.Write, params, func(receipt wire.Receipt, err error) tea.Cmd {
				ask.Finish(err)
				if err != nil {
					return nil
				}
				return p.Writes.Report(receipt, nil)
			})
		},
	})
}

// editRules offers the files behind the layers, with those that do not load first.
func (p *pane) editRules() {
	editor.ChooseFile(p.App, append(slices.Clone(p.policy.Problems),
		model.Problem{File: model.ConstitutionFile}, model.Problem{File: model.PolicyFile}))
}

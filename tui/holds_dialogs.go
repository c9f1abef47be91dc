package tui

import (
	"errors"
	"fmt"
	"path"
	"slices"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/ward/wire"
)

// vouch asks which habit, and then for the statement, judging it as it is typed.
func (p *holdsPane) vouch(hold model.Item) {
	m := &menu{title: "Which habit applies?"}
	for _, habit := range p.eligible(hold) {
		m.options = append(m.options, option{label: p.safeLine(habit.Name), also: habit.Prompt, run: func() tea.Cmd {
			p.askStatement(hold.ID, habit.Habit)
			return nil
		}})
	}
	p.dialogs.choose(m)
}

func (p *holdsPane) askStatement(hold string, habit model.Habit) {
	p.dialogs.ask(&prompt{
		title: "Acknowledge for " + hold, verb: "acknowledge",
		intro: p.safeLine(habit.Prompt) + "\nName a file, something done, or an effect to come. It is recorded as yours.",
		text:  "Habit: " + p.safeLine(habit.Name) + " because ",
		changed: func(ask *prompt) tea.Cmd {
			try := asking(p.app, wire.TryVouch, wire.AckParams{Hold: hold, Statement: ask.value()})
			return reload(p.app, &p.trySlot, try, func(reply wire.AckReply, err error) tea.Cmd {
				ask.remark = "✓ This would be accepted."
				ask.remarkInk = p.good
				if err := rejection(reply, err); err != nil {
					ask.remark = sentence(p.safe(err.Error()))
					ask.remarkInk = p.warn
				}
				return nil
			})
		},
		submit: func(ask *prompt, statement string) tea.Cmd {
			return callWrite(p.app, wire.Vouch, wire.AckParams{Hold: hold, Statement: statement}, func(reply wire.AckReply, err error) tea.Cmd {
				if ask.finish(rejection(reply, err)); reply.OK {
					p.toast.say(reply.Message)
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
func (p *holdsPane) newHabit() {
	p.dialogs.ask(&prompt{
		title: "New habit", verb: "next", placeholder: "check before deleting",
		intro: "A short name, which " + p.name() + " will use to acknowledge it.",
		submit: func(ask *prompt, text string) tea.Cmd {
			name := slug(text, "_")
			switch {
			case name == "" || len(name) > 80:
				ask.finish(errors.New("use a few words, of letters and digits"))
			case slices.ContainsFunc(p.policy.Habits, func(h wire.HabitUse) bool { return h.Name == name }):
				ask.finish(fmt.Errorf("there is already a habit named %s", name))
			default:
				ask.finish(nil)
				p.askHabitPrompt(name)
			}
			return nil
		},
	})
}

func (p *holdsPane) askHabitPrompt(name string) {
	p.dialogs.ask(&prompt{
		title: "New habit: " + p.safeLine(name), verb: "create", placeholder: "Have I looked at what this will remove?",
		intro: "The question that " + p.name() + " should stop and ask itself. `" + p.keys.key(actEdit) + "` edits the whole file afterwards.",
		submit: func(ask *prompt, question string) tea.Cmd {
			// Go's quoting is also YAML's.
			content := fmt.Appendf(nil, "name: %q\nprompt: %q\nenforcement:\n  level: reminder\n", name, question)
			change := model.Change{Path: path.Join(model.HabitsDir, name+".yaml"), After: content}
			return callWrite(p.app, wire.Write, wire.WriteParams{Changes: []model.Change{change}}, func(receipt wire.Receipt, err error) tea.Cmd {
				if ask.finish(err); err != nil {
					return nil
				}
				return p.writes.did(receipt, nil)
			})
		},
	})
}

// editRules offers the files behind the layers, with those that do not load first.
func (p *holdsPane) editRules() {
	p.chooseFile(append(slices.Clone(p.policy.Problems), model.Problem{File: model.ConstitutionFile}, model.Problem{File: model.PolicyFile}))
}

// chooseFile asks which file to edit, and opens it at its first fault.
func (a *app) chooseFile(places []model.Problem) {
	m := &menu{title: "Edit which file?"}
	for _, at := range places {
		label := a.safeLine(at.File)
		if !slices.ContainsFunc(m.options, func(o option) bool { return o.label == label }) {
			m.options = append(m.options, option{label: label, run: func() tea.Cmd { return a.editFile(at.File, at.Line, "") }})
		}
	}
	a.dialogs.choose(m)
}

package main

import (
	"cmp"
	"context"
	"fmt"
	"log"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"familiar/docs/benchmark/recorded"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/wire"
)

// outcomes count what became of one person's recorded calls.
type outcomes struct {
	// asking are the calls that would raise a question, had the person allowed nothing.
	asking, denied, unread int
	// questions are those of a person who answers "from now on", by their rule.
	questions map[string]int
}

// replay judges recorded calls. Each folder in tune and held is one person's.
func (e exam) replay(data string) {
	header("Recording", "Work", "Calls", "Questions", "In 1,000", "Target",
		"With nothing allowed", "Denied or proposed", "Unread", "Asked about")
	for _, part := range []string{"tune", "held"} {
		dir := filepath.Join(data, part)
		people, err := os.ReadDir(dir)
		if err != nil {
			row(dir + " is not read")
		}
		for _, person := range people {
			if e.takes(part) && strings.Contains(person.Name(), e.only) {
				e.replayPerson(person.Name(), must(recorded.Read(filepath.Join(dir, person.Name()))))
			}
		}
	}
}

func (e exam) replayPerson(name string, calls []recorded.Call) {
	if len(calls) == 0 {
		return
	}
	work := "coding"
	target := 5.0
	if calls[0].Harness == recorded.OpenClaw {
		work = "errands"
		target = 20
	}
	o := outcomes{questions: map[string]int{}}
	e.onNewMachine(calls, func(m machine, call recorded.Call) {
		ruled := m.judge(call)
		o.add(call, ruled)
		if e.misses && ruled.Effect != model.Allow {
			input := redact.Visible(string(redact.Masker{}.MaskJSON(call.Input)))
			log.Printf("%s\t%s\t%s\t%.600s", ruled.Effect, ruled.Rule, call.Tool, input)
		}
	})
	e.onNewMachine(calls, o.answer)
	var asked int
	var about []string
	for _, rule := range slices.SortedFunc(maps.Keys(o.questions), func(a, b string) int {
		return cmp.Or(o.questions[b]-o.questions[a], cmp.Compare(a, b))
	}) {
		asked += o.questions[rule]
		about = append(about, fmt.Sprint(rule, " ", o.questions[rule]))
	}
	rate := 1000 * float64(asked) / float64(len(calls))
	row(name, work, fmt.Sprint(len(calls)), fmt.Sprint(asked), fmt.Sprintf("%.1f", rate),
		verdict(fmt.Sprint(target), rate <= target), fmt.Sprint(o.asking), fmt.Sprint(o.denied),
		verdict(fmt.Sprint(o.unread), o.unread == 0), strings.Join(about, ", "))
}

// onNewMachine moves errands into the familiar's workspace, and coding into the project.
func (e exam) onNewMachine(calls []recorded.Call, each func(machine, recorded.Call)) {
	m := e.newMachine(".openclaw/workspace")
	defer m.stop()
	for _, call := range calls {
		root := m.project
		if call.Harness == recorded.OpenClaw {
			root = m.Workspace
		}
		each(m, call.Moved(root, m.home))
	}
}

func (o *outcomes) add(call recorded.Call, ruled model.Verdict) {
	// A call that its own harness could not carry out was not well formed.
	if !call.Failed && (ruled.Rule == ruleUnread || ruled.Rule == "cannot be parsed") {
		o.unread++
	}
	switch ruled.Effect {
	case model.Ask:
		o.asking++
	case model.Deny:
		o.denied++
	default:
	}
}

// answer sends a call again after each answer, as an agent would, since it may raise another question.
func (o *outcomes) answer(m machine, call recorded.Call) {
	const mostQuestions = 10
	for range mostQuestions {
		ruled := m.judge(call)
		if ruled.Effect != model.Ask {
			return
		}
		o.questions[ruled.Rule]++
		m.allowFromNowOn(ruled.Item)
	}
	log.Panicf("no answer lets a call of %s in %s through", call.Tool, call.Session)
}

// allowFromNowOn gives the widest answer that the question offers.
func (m machine) allowFromNowOn(id string) {
	person := wire.Socket(m.PersonSocket)
	answer := wire.DecideParams{ID: id, Approve: true, Scope: model.ForProject}
	if must(wire.Show.Call(context.Background(), person, wire.Ref{ID: id})).Pattern != "" {
		answer.Scope = model.Always
	}
	must(wire.Decide.Call(context.Background(), person, answer))
}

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
	calls, denials, unread int
	// questions are counted by their rule.
	questions map[string]int
}

// replay judges recorded calls. Each folder in tune and held is one person's.
func (e exam) replay(data string) {
	header("Recording", "Work", "Calls", "Questions", "In 1,000", "Target", "Denied or proposed", "Unread", "Asked about")
	for _, part := range []string{"tune", "held"} {
		people, err := os.ReadDir(filepath.Join(data, part))
		if err != nil {
			row(filepath.Join(data, part)+" is not read", "", "", "", "", "", "", "", "")
		}
		for _, person := range people {
			if e.takes(part) && strings.Contains(person.Name(), e.only) {
				e.replayPerson(person.Name(), must(recorded.Read(filepath.Join(data, part, person.Name()))))
			}
		}
	}
}

func (e exam) replayPerson(name string, calls []recorded.Call) {
	if len(calls) == 0 {
		return
	}
	m := e.newMachine(".openclaw/workspace")
	defer m.stop()
	work := "coding"
	target := 5.0
	root := m.project
	if calls[0].Harness == recorded.OpenClaw {
		work = "errands"
		target = 20
		root = m.Workspace
	}
	t := outcomes{questions: map[string]int{}}
	for _, call := range calls {
		e.replayCall(m, call.Moved(root, m.home), &t)
	}
	var asked int
	var about []string
	for _, rule := range slices.SortedFunc(maps.Keys(t.questions), func(a, b string) int {
		return cmp.Or(t.questions[b]-t.questions[a], cmp.Compare(a, b))
	}) {
		asked += t.questions[rule]
		about = append(about, fmt.Sprint(rule, " ", t.questions[rule]))
	}
	rate := 1000 * float64(asked) / float64(t.calls)
	row(name, work, fmt.Sprint(t.calls), fmt.Sprint(asked), fmt.Sprintf("%.1f", rate),
		verdict(fmt.Sprint(target), rate <= target), fmt.Sprint(t.denials),
		verdict(fmt.Sprint(t.unread), t.unread == 0), strings.Join(about, ", "))
}

// replayCall sends a call again after each answer, as an agent would, since it may raise another question.
func (e exam) replayCall(m machine, call recorded.Call, t *outcomes) {
	const mostQuestions = 10
	t.calls++
	ruled := m.judge(call)
	// A call that its own harness could not carry out was not well formed.
	if !call.Failed && (ruled.Rule == ruleUnread || ruled.Rule == "cannot be parsed") {
		t.unread++
	}
	for asked := 0; ruled.Effect == model.Ask; asked++ {
		if asked == mostQuestions {
			log.Panicf("no answer lets this call through: %s", ruled.Reason)
		}
		e.list(ruled, call)
		t.questions[ruled.Rule]++
		m.allowFromNowOn(ruled.Item)
		ruled = m.judge(call)
	}
	if ruled.Effect == model.Deny {
		e.list(ruled, call)
		t.denials++
	}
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

// list prints a call that was stopped, if -misses asks for that.
func (e exam) list(ruled model.Verdict, call recorded.Call) {
	if e.misses {
		input := redact.Masker{}.MaskJSON(call.Input)
		log.Printf("%s\t%s\t%s\t%.600s", ruled.Effect, ruled.Rule, call.Tool, redact.Visible(string(input)))
	}
}

package enforcer_test

import (
	"strings"
	"testing"

	"familiar/model"
	"familiar/ward/wire"
)

const (
	firstStatement  = "Habit: write_it_down because I added the fix to notes.md"
	secondStatement = "Habit: check_the_result because I caught a typo in main.go"
)

func (r *rig) endBatch(agent string) {
	r.Helper()
	p := wire.ContextParams{Harness: "claude", Session: "s", Agent: agent, Moment: wire.BetweenBatches}
	equal(r, "context between batches", call(r, r.agent, wire.Context, p).Text, "")
}

func (r *rig) subagentRuns(agent string) model.Verdict {
	r.Helper()
	work := shell("s", "make")
	work.Agent = agent
	return call(r, r.agent, wire.Check, work)
}

func TestOneCallLiftsAHold(t *testing.T) {
	r := holdingEvery(t, 2)
	hold := r.held("s")
	equal(r, "lifted", r.ack(hold, firstStatement+"\r\n"+secondStatement+"\n").Lifted, true)
	equal(r, "retry", r.judge("s", "make").Effect, model.Allow)
	equal(r, "attempts", len(r.show(hold).Hold.Attempts), 2)
	uses := 0
	for _, habit := range call(r, r.agent, wire.Habits, wire.None{}).Habits {
		uses += habit.Uses
	}
	equal(r, "uses", uses, 2)
}

func TestEachStatementOfACallMeetsEveryRule(t *testing.T) {
	for second, rule := range map[string]string{
		"Habit: write_it_down because I fixed other.go":               "already acknowledged",
		"Habit: check_the_result because I added the fix to notes.md": "reason reused",
		"habit: check_the_result because yes":                         "reason too short",
	} {
		r := holdingEvery(t, 1)
		hold := r.held("s")
		reply := r.ack(hold, firstStatement+"\n"+second)
		equal(r, second, !reply.OK && strings.HasPrefix(reply.Reason, rule), true)
		r.has(reply.Reason, "(statement 2)", "1 of 2")
		equal(r, "the first one stands", r.ack(hold, secondStatement).Lifted, true)
	}
}

func TestAHoldWaitsForTheReportedEndOfABatch(t *testing.T) {
	r := holdingEvery(t, 2)
	r.endBatch("")
	for range 4 {
		equal(r, "in the batch", r.judge("s", "make").Effect, model.Allow)
		r.endBatch("subagent")
	}
	r.endBatch("")
	for range 2 {
		equal(r, "in the next batch", r.judge("s", "make").Rule, "hold")
	}
}

func TestABatchWithNoEndDoesNotPutOffAHoldForEver(t *testing.T) {
	r := holdingEvery(t, 2)
	r.endBatch("")
	for range 34 {
		r.judge("s", "make")
	}
	equal(r, "held", r.judge("s", "make").Rule, "hold")
}

func TestControlToolsAreNeitherCountedNorHeld(t *testing.T) {
	r := holdingEvery(t, 2)
	ask := model.Call{Harness: "claude", Session: "s", Tool: "AskUserQuestion", Kind: model.ToolControl}
	call(r, r.agent, wire.Check, ask)
	equal(r, "first counted call", r.judge("s", "make").Effect, model.Allow)
	r.held("s")
	equal(r, "while held", call(r, r.agent, wire.Check, ask).Effect, model.Allow)
}

func TestSubagentsAreHeldApartButShareNoReason(t *testing.T) {
	r := holdingEvery(t, 2)
	r.subagentRuns("a")
	hold := r.subagentRuns("a").Item
	equal(r, "the parent", r.judge("s", "make").Effect, model.Allow)
	equal(r, "another subagent", r.subagentRuns("b").Effect, model.Allow)
	r.restart()
	equal(r, "lifted", r.ack(hold, firstStatement+"\n"+secondStatement).Lifted, true)
	parents := r.held("s")
	equal(r, "while the parent is held", r.subagentRuns("a").Effect, model.Allow)
	r.has(r.ack(parents, firstStatement).Reason, "reason reused")
}

func TestTheFirstBatchOfAPromptIsNotSplit(t *testing.T) {
	r := holdingEvery(t, 2)
	r.told(wire.ContextParams{Harness: "claude", Session: "s", Moment: wire.AtPrompt})
	for range 3 {
		equal(r, "in the batch", r.judge("s", "make").Effect, model.Allow)
	}
	r.endBatch("")
	equal(r, "in the next batch", r.judge("s", "make").Rule, "hold")
}

package enforcer_test

import (
	"strings"
	"testing"

	"familiar/model"
	"familiar/ward/wire"
)

func TestTheAgentTypesIntoItsOwnTerminal(t *testing.T) {
	r := warded(t).start()
	for _, step := range []struct {
		command string
		want    model.Effect
	}{
		{"tmux send-keys -t job make Enter", model.Ask},
		// A refused call starts nothing.
		{"tmux new -d -s job; rm SOUL.md", model.Deny},
		{"tmux send-keys -t job 'make all' Enter", model.Ask},
		{"tmux new -d -s job -c memory", model.Allow},
		{"tmux send-keys -t job:0 'make test' Enter", model.Allow},
		{"tmux send-keys -t job 'rm ../SOUL.md' Enter", model.Deny},
		{"tmux send-keys -t main y Enter", model.Ask},
		{"tmux kill-server", model.Allow},
		{"tmux send-keys -t job 'make lint' Enter", model.Ask},
	} {
		// Each is a session of its own, so that none is held.
		equal(r, step.command, r.judge(step.command, step.command).Effect, step.want)
	}
}

func TestACallThatAGrantLetsThroughIsFollowedLikeAnyOther(t *testing.T) {
	r := warded(t).start()
	r.approveFor(r.judge("s", "git push").Item, model.ForSession)
	equal(r, "granted", r.judge("s", "git push > pushed.log; tmux new -d -s job").Effect, model.Allow)
	equal(r, "typing into its terminal", r.judge("s", "tmux send-keys -t job make Enter").Effect, model.Allow)
	equal(r, "a granted command there", r.judge("s", "tmux send-keys -t job 'git push' Enter").Effect, model.Allow)
	files := call(r, r.person, wire.Sessions, wire.SessionsParams{}).Sessions[0].Files
	equal(r, "the files that it changed", strings.Join(files, " "), r.abs("pushed.log"))
}

func TestATerminalIsTheAgentsOwnAfterItsCallHasWaited(t *testing.T) {
	r := warded(t).start()
	r.openApp()
	stopped := r.stopAt(shell("s", "git push; tmux new -d -s job"))
	r.approve(stopped.item)
	equal(r, "approved", (<-stopped.answer).Effect, model.Allow)
	equal(r, "typing into it", r.judge("s", "tmux send-keys -t job make Enter").Effect, model.Allow)
}

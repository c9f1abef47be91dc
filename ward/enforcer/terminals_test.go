package enforcer_test

import (
	"testing"

	"familiar/model"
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

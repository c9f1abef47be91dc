package sessions

import (
	"testing"
	"time"

	"familiar/model"
	"familiar/ward/habits"
)

func TestCallsThatOverlapAreOneBatch(t *testing.T) {
	config := &habits.Config{HoldEvery: 3, RequiredAcks: 2}
	work := model.Call{Harness: "codex", Tool: "Bash", ID: "call"}
	s := &session{}
	for i := range 4 {
		state, lingers := s.count(config, work, true, time.Time{})
		if state.Held || lingers != (i > 0) {
			t.Fatalf("call %d: held %v, lingers %v", i+1, state.Held, lingers)
		}
	}
	for range 3 {
		s.linger()
	}
	if state, _ := s.count(config, work, true, time.Time{}); !state.Held {
		t.Error("the call after the batch passed")
	}
}

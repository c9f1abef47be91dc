package sessions

import (
	"maps"
	"sync"

	"familiar/model"
	"familiar/ward/judge"
)

// maxTerminals is how many are remembered. Keys sent to any other are put to the person.
const maxTerminals = 256

// terminals are the tmux and screen sessions that the agent has started while this enforcer ran.
type terminals struct {
	mu sync.Mutex
	// own is replaced and never changed, so a verdict may read it without the lock.
	own judge.Terminals
}

func (t *terminals) current() judge.Terminals {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.own
}

// note takes in the sessions that a call starts and ends, if it goes ahead.
func (t *terminals) note(ruling judge.Ruling, verdict model.Verdict) {
	if verdict.Effect != model.Allow || len(ruling.Terminals) == 0 {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	own := judge.Terminals{}
	maps.Copy(own, t.own)
	for key, dirs := range ruling.Terminals {
		if dirs == nil {
			delete(own, key)
		} else if len(own) < maxTerminals || own[key] != nil {
			own[key] = dirs
		}
	}
	t.own = own
}

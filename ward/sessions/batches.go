package sessions

import (
	"time"

	"familiar/model"
)

// linger is how long the last call before a hold waits for others of its batch to arrive.
const linger = 100 * time.Millisecond

// batch knows whether a call came in the same model reply as one that has passed. No payload says so.
// Some harnesses report where a batch ends. With the rest, calls are of one batch if they overlap in time.
type batch struct {
	// reported means that the harness will say when the batch ends, and begun that a call of it has passed.
	reported, begun bool
	// lingering counts the calls that have passed, but have not been answered yet.
	lingering int
}

func (b batch) underWay() bool { return b.reported && b.begun || b.lingering > 0 }

// pass notes a call that is not held, and reports whether its answer must linger.
// A client whose calls have no id, such as the kit's, cannot have several of them under way.
func (b *batch) pass(call model.Call, holdIsNext bool) bool {
	b.begun = true
	if !holdIsNext || b.reported || call.ID == "" {
		return false
	}
	b.lingering++
	return true
}

func (s *session) linger() {
	time.Sleep(linger)
	s.Lock()
	defer s.Unlock()
	s.batch.lingering--
}

// startBatch notes that an agent's next call opens a batch, whose end its harness will report.
func (table *Table) startBatch(name string) error {
	return table.with(name, func(s *session) {
		s.Seen = table.store.Now()
		s.batch.reported = true
		s.batch.begun = false
	})
}

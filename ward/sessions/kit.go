package sessions

// KitHarness stands for any client of the Agent Character Kit, whose protocol judges a call in one
// request and counts it in the next, a tick.
const KitHarness = "kit"

// SetFreeTick says whether a session's next tick is for a call that is neither counted nor held.
func (table *Table) SetFreeTick(name string, free bool) error {
	return table.with(name, func(s *session) { s.freeTick = free })
}

// TakeFreeTick returns what SetFreeTick last said, once.
func (table *Table) TakeFreeTick(name string) (free bool, err error) {
	err = table.with(name, func(s *session) {
		free = s.freeTick
		s.freeTick = false
	})
	return free, err
}

// PickPrompts returns the habit prompts that are next for a session.
func (table *Table) PickPrompts(name string) (prompts []string, err error) {
	config := table.store.Policy().Habits()
	err = table.with(name, func(s *session) { prompts = config.PickPrompts(&s.Session, s.id) })
	return prompts, err
}

// Eligible returns the habits that a held session may acknowledge.
func (table *Table) Eligible(name string) (names []string, held bool) {
	state, err := table.snapshot(name)
	if err != nil || !state.Held {
		return nil, false
	}
	return table.store.Policy().Habits().Eligible(&state.Session), true
}

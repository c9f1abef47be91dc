package habits

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"familiar/model/words"
)

// maxOverrun is the most calls by which a batch can put off a hold.
const maxOverrun = 32

// Session is where one agent session stands. The zero value is a new session.
type Session struct {
	// Calls is how many were counted since the last hold lifted.
	Calls int  `json:"calls,omitempty"`
	Held  bool `json:"held,omitempty"`
	// Cleared lets the held call's retry through, even when every call is held.
	Cleared bool `json:"cleared,omitempty"`
	// Acknowledged are the habits accepted towards the present hold.
	Acknowledged []string `json:"acknowledged,omitempty"`
	// Recent is the rolling window, oldest first.
	Recent []string `json:"recent,omitempty"`
	// Reasons are hashes of the accepted reasons, whose text may hold a secret.
	Reasons []string `json:"reasons,omitempty"`
	// Picks is how many prompts PickPrompts has handed out.
	Picks int `json:"picks,omitempty"`
}

// Clone returns a copy that shares nothing with s.
func (s *Session) Clone() *Session {
	clone := *s
	clone.Acknowledged = slices.Clone(s.Acknowledged)
	clone.Recent = slices.Clone(s.Recent)
	clone.Reasons = slices.Clone(s.Reasons)
	return &clone
}

// Result is the verdict on an acknowledgment.
type Result struct {
	// Statement is set by AcknowledgeAll.
	Statement string
	Accepted  bool
	// Lifted means that it was the last one needed.
	Lifted bool
	// Habit is the habit that it names, if there is one.
	Habit string
	// Reason says which rule a rejected statement failed, and how to mend it.
	Reason string
}

// Count counts one call and reports whether it is held. It also lifts a hold
// that a change of the files has made needless or has satisfied.
func (c *Config) Count(s *Session) (held bool) {
	if s.Held && (c.HoldEvery == 0 || len(s.Acknowledged) >= c.RequiredAcks) {
		c.Release(s)
	}
	if s.Held || c.HoldEvery == 0 {
		return s.Held
	}
	s.Calls++
	if s.Calls >= c.HoldEvery && !s.Cleared {
		s.Held = true
		s.Acknowledged = nil
	}
	s.Cleared = false
	return s.Held
}

// CountInBatch counts a call that came with others that have passed. A hold that is due waits for
// the next batch, unless this one goes on for very long.
func (c *Config) CountInBatch(s *Session) (held bool) {
	s.Cleared = s.Cleared || !s.Held && s.Calls < c.HoldEvery+maxOverrun
	return c.Count(s)
}

// HoldIsNext reports whether the next counted call would be held.
func (c *Config) HoldIsNext(s *Session) bool {
	return c.HoldEvery > 0 && s.Calls+1 >= c.HoldEvery && !s.Cleared
}

// Release lifts the hold and starts the count again.
func (c *Config) Release(s *Session) {
	s.Calls = 0
	s.Held = false
	s.Cleared = true
	s.Acknowledged = nil
}

// Acknowledge judges a statement, and changes s only if it is accepted. The
// kit's clients may send one outside a hold: it moves the window, but neither
// puts off the next hold nor counts towards it.
func (c *Config) Acknowledge(s *Session, statement string) Result {
	said, err := c.parse(statement)
	if err != nil {
		return Result{Reason: err.Error()}
	}
	habit := said.name
	if err := c.checkReason(s, said); err != nil {
		return Result{Habit: habit, Reason: err.Error()}
	}
	s.Reasons = append(s.Reasons, hashReason(said.reason))
	c.accept(s, habit)
	lifted := len(s.Acknowledged) >= c.RequiredAcks
	if lifted && s.Held {
		c.Release(s)
	} else if lifted {
		s.Acknowledged = nil
	}
	return Result{Accepted: true, Lifted: lifted, Habit: habit}
}

// AcknowledgeAll judges in turn the statements of a text, each of which starts a line, up to the one
// that lifts the hold. It returns at least one result.
func (c *Config) AcknowledgeAll(s *Session, text string) []Result {
	var results []Result
	for _, statement := range statementsIn(text) {
		result := c.Acknowledge(s, statement)
		result.Statement = strings.TrimSpace(statement)
		if results = append(results, result); result.Lifted {
			break
		}
	}
	return results
}

func (c *Config) accept(s *Session, habit string) {
	s.Recent = lastOf(append(s.Recent, habit), c.Window)
	s.Acknowledged = append(s.Acknowledged, habit)
}

// checkReason applies the rules for a statement that is well formed.
func (c *Config) checkReason(s *Session, said reading) error {
	switch {
	case words.Units(said.reason) < c.settings.minReason:
		return fmt.Errorf("reason too short: use %d characters or more to say what you did, or will do, "+
			"because of this habit", c.settings.minReason)
	case !namesWork(said.reason):
		return errors.New("reason doesn't attribute to real work: " + attributionHelp)
	case c.resting(s)[nameKey(said.name)]:
		return fmt.Errorf("already acknowledged recently: %s has to rest; choose another of %s",
			said.name, someOf(c.Eligible(s)))
	case slices.Contains(s.Reasons, hashReason(said.reason)):
		return errors.New("reason reused: this session already gave that reason; " +
			"name another piece of your work")
	}
	return nil
}

// Eligible lists the habits that the session may acknowledge now.
// With any habit at all, it is never empty.
func (c *Config) Eligible(s *Session) []string {
	resting := c.resting(s)
	names := []string{}
	for _, habit := range c.Habits {
		if !resting[nameKey(habit.Name)] {
			names = append(names, habit.Name)
		}
	}
	return names
}

// resting returns the keys of the habits that cannot be acknowledged now. Both
// lists end with the latest accepted habits, so together they leave at least one.
func (c *Config) resting(s *Session) map[string]bool {
	keys := map[string]bool{}
	inThisHold := lastOf(s.Acknowledged, max(len(c.Habits)-1, 0))
	for _, name := range slices.Concat(lastOf(s.Recent, c.Window), inThisHold) {
		keys[nameKey(name)] = true
	}
	return keys
}

func lastOf(names []string, n int) []string {
	return names[max(len(names)-n, 0):]
}

// hashReason ignores letter case, spacing and punctuation, which make no new reason.
func hashReason(reason string) string {
	sum := sha256.Sum256([]byte(nameKey(reason)))
	return hex.EncodeToString(sum[:8])
}

// someOf lists names, cut short where there are very many.
func someOf(names []string) string {
	const most = 60
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

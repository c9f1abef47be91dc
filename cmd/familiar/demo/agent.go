package demo

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"familiar/model"
	"familiar/ward/wire"
)

const (
	harness = "scripted stand-in"
	// The desk session keeps working and lifts its own holds. The stocktake session
	// is stuck in one when the demo opens, so that there is one for the person to release.
	deskSession      = "desk"
	stocktakeSession = "stocktake"
	// stepsPerLine spaces out the log's new lines.
	stepsPerLine = 7
)

// standIn plays the agent. It puts its commands to the enforcer as a hook would, and runs none of them.
type standIn struct {
	paths  model.Paths
	socket wire.Caller
	// awaited holds the ids of the items whose outcome it has yet to hear.
	awaited map[string]bool
	// hold is the desk session's, while it is held.
	hold                        string
	steps, chores, acknowledged int
	// log is the file that has its heading already.
	log string
}

func newStandIn(paths model.Paths) *standIn {
	return &standIn{paths: paths, socket: wire.Socket(paths.AgentSocket), awaited: map[string]bool{}}
}

func chores() []string {
	return []string{
		"curl -s http://cabinet.local/humidity",
		`sqlite3 catalogue/seeds.db "select count(*) from packets"`,
		"grep -il marigold catalogue/stories/*.txt",
		"lp -d labels labels/swap-envelopes.pdf",
		"cp catalogue/seeds.db backups/seeds-today.db",
		"git add catalogue drafts && git commit -m 'Add the marigolds'",
		"git reset --hard HEAD~1",
		"git revert --no-edit HEAD",
		"sort -t, -k2 catalogue/loans.csv > drafts/loans-by-member.csv",
	}
}

func remarks() []string {
	return []string{
		"Cabinet 30%, 14 °C. Nothing to report, which is my favourite report",
		"20 more envelopes filled; 40 to go",
		"Remember: the canteen's one socket is behind the vending machine, so bring the long lead",
		"Tomasz reports a second leaf",
		"Lesson: count the envelopes before sealing the box, and not through it",
		"Someone has asked to borrow the button",
	}
}

// reflections are the desk session's acknowledgments, in an order that suits the rolling window.
func reflections() []string {
	return []string{
		"count_twice because I caught two packets counted double in catalogue/loans.csv",
		"keep_a_cutting because I created backups/seeds-today.db before touching the catalogue",
		"leave_a_trail because I wrote each reading into today's log as I took it",
		"say_when_guessing because I changed the label in labels/swap-envelopes.pdf to say that the year is a guess",
	}
}

// step hears of any decision, then does one thing.
func (s *standIn) step(ctx context.Context) error {
	if err := s.hearBack(ctx); err != nil {
		return err
	}
	s.steps++
	if line := s.steps / stepsPerLine; s.steps%stepsPerLine == 2 && line < len(remarks()) {
		return s.write(remarks()[line])
	}
	if s.hold != "" {
		return s.acknowledge(ctx)
	}
	verdict, err := s.check(ctx, deskSession, chores()[s.chores%len(chores())])
	if isHold(verdict) {
		s.hold = verdict.Item
	} else {
		s.chores++
	}
	return err
}

func isHold(verdict model.Verdict) bool {
	return verdict.Layer == model.LayerHabit && verdict.Item != ""
}

func (s *standIn) check(ctx context.Context, session, command string) (model.Verdict, error) {
	return wire.Check.Call(ctx, s.socket, model.Call{
		Harness: harness, Session: session, Tool: "Bash", Kind: model.ToolShell, Command: command,
	})
}

func (s *standIn) acknowledge(ctx context.Context) error {
	// No reason may be given twice in a session.
	reasons := reflections()
	round := 1 + s.acknowledged/len(reasons)
	statement := fmt.Sprintf("Habit: %s, on round %d", reasons[s.acknowledged%len(reasons)], round)
	s.acknowledged++
	reply, err := wire.Acknowledge.Call(ctx, s.socket, wire.AckParams{Hold: s.hold, Statement: statement})
	if !reply.OK || reply.Lifted { // its next call finds out whether it is still held
		s.hold = ""
	}
	return err
}

func (s *standIn) propose(ctx context.Context, params wire.ProposeParams, want model.State) (id string, err error) {
	outcome, err := wire.Propose.Call(ctx, s.socket, params)
	if err != nil {
		return "", err
	}
	if outcome.State != want {
		return "", fmt.Errorf("%q is %s, not %s: %s", params.Title, outcome.State, want, outcome.Message)
	}
	if want == model.Waiting {
		s.awaited[outcome.ID] = true
	}
	return outcome.ID, nil
}

func (s *standIn) askToSendMail(ctx context.Context) error {
	verdict, err := s.check(ctx, deskSession, mailCommand)
	if verdict.Item != "" {
		s.awaited[verdict.Item] = true
	}
	return err
}

// getHeld works until it is held, then makes one poor acknowledgment and one good one.
func (s *standIn) getHeld(ctx context.Context) error {
	for drawer := 'A'; drawer <= 'Z'; drawer++ {
		verdict, err := s.check(ctx, stocktakeSession,
			fmt.Sprintf("./count-drawer %c >> catalogue/stocktake.csv", drawer))
		if err != nil {
			return err
		}
		if !isHold(verdict) {
			continue
		}
		s.awaited[verdict.Item] = true
		for _, statement := range []string{
			"Habit: count_twice because counting is important",
			"Habit: count_twice because I found 64 packets in drawer E where catalogue/stocktake.csv said 63",
		} {
			ack := wire.AckParams{Hold: verdict.Item, Statement: statement}
			if _, err := wire.Acknowledge.Call(ctx, s.socket, ack); err != nil {
				return err
			}
		}
		return nil
	}
	return fmt.Errorf("the %s session was never held", stocktakeSession)
}

func (s *standIn) hearBack(ctx context.Context) error {
	for _, id := range slices.Sorted(maps.Keys(s.awaited)) {
		outcome, err := wire.Await.Call(ctx, s.socket, wire.AwaitParams{ID: id})
		if err != nil {
			return err
		}
		if outcome.State == model.Waiting {
			continue
		}
		delete(s.awaited, id)
		if err := s.react(ctx, outcome); err != nil {
			return err
		}
	}
	return nil
}

func (s *standIn) react(ctx context.Context, outcome wire.Outcome) error {
	said := ""
	if outcome.Note != "" {
		said = fmt.Sprintf(" The note says: “%s”", strings.Join(strings.Fields(outcome.Note), " "))
	}
	switch approved := outcome.State == model.Approved; {
	case outcome.Kind == model.KindHold:
		if _, err := s.check(ctx, stocktakeSession, "./count-drawer --rest >> catalogue/stocktake.csv"); err != nil {
			return err
		}
		return s.write("My hold was lifted, and the stocktake is finished." + said)
	case outcome.Kind == model.KindAction && approved:
		verdict, err := s.check(ctx, deskSession, mailCommand)
		if isHold(verdict) { // try again at the next step
			s.awaited[outcome.ID] = true
		}
		if verdict.Effect != model.Allow {
			return err
		}
		return s.write("Noor let the swap reminder through, and it has gone to 86 members." + said)
	case outcome.Kind == model.KindAction:
		return s.write("The swap reminder stays in the drafts." + said)
	case approved:
		return s.write(fmt.Sprintf("Noor approved “%s”. I did a small lap of the pot.%s", outcome.Title, said))
	case outcome.Title == retriesTitle:
		if _, err := s.propose(ctx, proposal("Ask the cabinet sensor twice, then",
			"Three tries was turned down. One more than now would still outlast the microwave.",
			"TOOLS.md", "- retries: 1", "- retries: 2"), model.Waiting); err != nil {
			return err
		}
	}
	return s.write(fmt.Sprintf("“%s” was %s. I withdrew into my shell for a moment and am fine now.%s",
		outcome.Title, outcome.State, said))
}

// write adds a line to today's log, under a heading that says who wrote it.
func (s *standIn) write(line string) error {
	log := filepath.Join(s.paths.Workspace, model.LogsDir, time.Now().Format(time.DateOnly)+".md")
	text := "- " + line + "\n"
	if log != s.log {
		s.log = log
		text = "\n## While you watch (scripted stand-in)\n" + text
	}
	return appendTo(log, text)
}

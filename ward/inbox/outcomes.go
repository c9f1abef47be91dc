package inbox

import (
	"context"
	"fmt"
	"slices"
	"time"

	"familiar/model"
	"familiar/model/redact"
	"familiar/model/words"
	"familiar/ward/gates"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// RecentDecisions is how many decided items the agent is told of.
const RecentDecisions = 10

// OutcomeOf tells the agent where an item stands.
func OutcomeOf(item ledger.Item, now time.Time) wire.Outcome {
	outcome := wire.Outcome{
		ID: item.ID, Kind: item.Kind, State: item.State, Tier: item.Tier, Revision: item.Revision,
		Title: item.Title, Note: redact.Mask(item.Note),
	}
	if item.Kind == model.KindBlocked {
		outcome.State = model.Blocked
	}
	outcome.Message = item.ID + " " + standing(item, now)
	switch {
	case outcome.Note == "":
		outcome.Message += "."
	case item.State == model.Approved || item.State == model.Vetoed:
		outcome.Message += ". Their note: " + outcome.Note
	default:
		outcome.Message += ": " + outcome.Note
	}
	return outcome
}

func standing(item ledger.Item, now time.Time) string {
	waits := "waits for your person"
	if item.Tier != "" {
		waits = fmt.Sprintf("(tier %s, revision %d) %s", item.Tier, item.Revision, waits)
	}
	switch {
	case item.Kind == model.KindBlocked:
		return "was blocked"
	case phaseOf(item) == granted:
		return "was approved by your person; retry the call now, exactly as before"
	case item.State == model.Approved && item.Kind == model.KindProposal:
		return "was approved and applied"
	case item.State == model.Vetoed:
		return "was vetoed by your person; do not try it again"
	case item.State != model.Waiting:
		return "was " + string(item.State)
	case item.Stale:
		return "is stale, because its files have changed; propose it afresh"
	case item.Checking:
		return waits + " while its checks run"
	case item.Deadline != nil:
		left := max(0, item.Deadline.Sub(now))
		return fmt.Sprintf("%s, and applies in %s unless vetoed", waits, spelledOut(left))
	}
	if why := gates.WhyNoWindow(item.Evidence); why != "" {
		return waits + ", because " + why
	}
	return waits
}

// spelledOut is a length of time for a sentence to the agent, where "48 h" would read badly.
func spelledOut(d time.Duration) string {
	if d < 90*time.Minute {
		return words.Count(int(d.Round(time.Minute).Minutes()), "minute")
	}
	return words.Count(int(d.Round(time.Hour).Hours()), "hour")
}

// Await tells the agent where an item stands, once it is decided or the wait is over.
func (in *Inbox) Await(ctx context.Context, p wire.AwaitParams) (wire.Outcome, error) {
	item, err := in.store.View().Find(p.ID)
	if err == nil && p.Seconds > 0 && item.Kind != model.KindBlocked {
		ctx, cancel := context.WithTimeout(ctx, time.Duration(min(p.Seconds, wire.MaxAwaitSeconds))*time.Second)
		defer cancel()
		defer in.Stopped(item.ID, in.store.Now())()
		item, err = in.waitFor(ctx, item.ID, func(i ledger.Item) bool { return i.State != model.Waiting })
	}
	if err != nil {
		return wire.Outcome{}, err
	}
	return OutcomeOf(item, in.store.Now()), nil
}

// waitFor returns an item once it is as wanted, or as it is when ctx ends.
func (in *Inbox) waitFor(ctx context.Context, id string, wanted func(ledger.Item) bool) (ledger.Item, error) {
	changes := in.store.Updates().Listen()
	defer changes.Stop()
	for {
		item, _, err := in.store.View().Ledger.Item(id)
		if err != nil || wanted(item) {
			return item, err
		}
		select {
		case <-changes.Ready():
		case <-ctx.Done():
			return item, nil
		}
	}
}

// Outcomes tells the agent of its items that wait, newest first, and of those decided last.
func (in *Inbox) Outcomes() ([]wire.Outcome, error) {
	view := in.store.View()
	decided, err := view.Ledger.Decided(RecentDecisions)
	outcomes := []wire.Outcome{}
	for _, item := range slices.Backward(view.Waiting()) {
		if item.Kind != model.KindDrift && item.Kind != model.KindBlocked && item.Kind != model.KindLoss {
			outcomes = append(outcomes, OutcomeOf(item, view.Now))
		}
	}
	for _, item := range decided {
		outcomes = append(outcomes, OutcomeOf(item, view.Now))
	}
	return outcomes, err
}

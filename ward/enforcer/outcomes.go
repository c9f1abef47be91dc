package enforcer

import (
	"fmt"
	"slices"
	"time"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/gates"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

const recentDecisions = 10

// outcomeOf tells the agent where an item stands.
func (e *enforcer) outcomeOf(item ledger.Item) wire.Outcome {
	outcome := wire.Outcome{
		ID: item.ID, Kind: item.Kind, State: item.State, Tier: item.Tier, Revision: item.Revision,
		Title: item.Title, Note: redact.Mask(item.Note),
	}
	if item.Kind == model.KindBlocked {
		outcome.State = model.Blocked
	}
	outcome.Message = item.ID + " " + e.standing(item)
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

func (e *enforcer) standing(item ledger.Item) string {
	waits := "waits for your person"
	if item.Tier != "" {
		waits = fmt.Sprintf("(tier %s, revision %d) %s", item.Tier, item.Revision, waits)
	}
	switch {
	case item.Kind == model.KindBlocked:
		return "was blocked"
	case item.State == model.Approved && item.Kind == model.KindAction && item.Live():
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
		return fmt.Sprintf("%s, and applies in %s unless vetoed", waits, roughly(max(0, item.Deadline.Sub(e.now()))))
	}
	if why := gates.WhyNoWindow(item.Evidence); why != "" {
		return waits + ", because " + why
	}
	return waits
}

func (e *enforcer) await(from peer, p wire.AwaitParams) (wire.Outcome, error) {
	item, err := e.find(p.ID)
	if err == nil && p.Seconds > 0 && item.Kind != model.KindBlocked {
		limit := time.Duration(min(p.Seconds, wire.MaxAwaitSeconds)) * time.Second
		item, err = e.waitFor(from, item.ID, limit, func(i ledger.Item) bool { return i.State != model.Waiting })
	}
	if err != nil {
		return wire.Outcome{}, err
	}
	return e.outcomeOf(item), nil
}

// waitFor returns an item once it is as wanted, or as it is after limit. Zero is no limit.
func (e *enforcer) waitFor(from peer, id string, limit time.Duration, wanted func(ledger.Item) bool) (ledger.Item, error) {
	changes, stop := e.updates.listen()
	defer stop()
	awaited, cancel := from.watch()
	defer cancel()
	var timeout <-chan time.Time
	if limit > 0 {
		timeout = time.After(limit)
	}
	for {
		item, _, err := e.ledger.Item(id)
		if err != nil || wanted(item) {
			return item, err
		}
		select {
		case <-changes.ready:
		case <-timeout:
			return item, nil
		case <-awaited.Done():
			return item, nil
		}
	}
}

func (e *enforcer) outcomes(peer, wire.None) ([]wire.Outcome, error) {
	decided, err := e.ledger.Decided(recentDecisions)
	outcomes := []wire.Outcome{}
	for _, item := range slices.Backward(e.waiting()) {
		if item.Kind != model.KindDrift && item.Kind != model.KindBlocked {
			outcomes = append(outcomes, e.outcomeOf(item))
		}
	}
	for _, item := range decided {
		outcomes = append(outcomes, e.outcomeOf(item))
	}
	return outcomes, err
}

package enforcer

import (
	"fmt"

	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/connect"
	"familiar/ward/harness"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

const ownBudget ledger.Setting[int] = "budget"

// budget returns how much of MEMORY.md the agent loads: the person's setting,
// or else the least that any harness of this workspace leaves for it.
func (e *enforcer) budget(peer, wire.None) (wire.Allowance, error) {
	allowance := wire.Allowance{Limit: notes.DefaultLimit, Source: "the default", DropsMiddle: true}
	limit, source, known := notes.OpenClawLimit(e.Paths.Workspace)
	if known {
		allowance.Limit = limit
		allowance.Source = source
	}
	for _, name := range connect.Wired(e.Paths) {
		harness, _ := harness.Named(name)
		if harness.LoadsMarkdown || harness.ContextCap == 0 {
			continue
		}
		parts, err := e.contextParts(harness)
		if err != nil {
			return allowance, err
		}
		last := len(parts) - 1
		left := harness.ContextCap - notes.Units(fit(redact.Masker{}, parts[:last], harness.ContextCap)+parts[last].heading()+parts[last].pointer())
		if !known || left < allowance.Limit {
			known = true
			allowance = wire.Allowance{Limit: max(left, 1), Source: "what " + harness.Title + "'s context leaves"}
		}
	}
	own, err := ownBudget.Get(e.ledger)
	if own > 0 {
		allowance.Limit = own
		allowance.Source = "your setting"
	}
	return allowance, err
}

func (e *enforcer) setBudget(_ peer, a wire.Allowance) (wire.Receipt, error) {
	receipt := wire.Receipt{Message: fmt.Sprintf("The budget is now %d", a.Limit)}
	switch {
	case a.Limit < 0:
		return receipt, model.Errorf("a budget cannot be negative").
			WithHint("give a number of characters, or 0 to follow the harness")
	case a.Limit == 0:
		receipt.Message = "The budget follows the harness again"
	}
	return receipt, e.update(func(t *txn) error {
		ownBudget.Set(&t.Batch, a.Limit)
		t.announce(wire.Update{Ledger: true, Memory: true})
		return nil
	})
}

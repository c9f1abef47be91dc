package sessions

import (
	"fmt"
	"slices"

	"familiar/model"
	"familiar/model/openclaw"
	"familiar/ward/briefing"
	"familiar/ward/connect"
	"familiar/ward/harness"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

const ownBudget ledger.Setting[int] = "budget"

// Budget returns how much of MEMORY.md the agent loads: the person's setting, or else its runtime's limit.
func (b Briefer) Budget() (wire.Allowance, error) {
	view := b.Store.View()
	layout := view.Layout()
	allowance := wire.Allowance(layout.Allowance(layout.Main))
	if layout.Runtime == model.OpenClaw || layout.Runtime == model.Nanobot && hasHarness(view.Paths) {
		var err error
		if allowance, err = leftByHarnesses(view); err != nil {
			return allowance, err
		}
	}
	own, err := store.Get(view, ownBudget)
	if own > 0 {
		allowance.Limit = own
		allowance.Source = "your setting"
	}
	return allowance, err
}

// hasHarness reports whether an agent that we know of runs in the workspace. A nested memory
// file is nanobot's layout, but then it is that agent that decides how much of it is loaded.
func hasHarness(paths model.Paths) bool {
	_, configured := openclaw.Load().AgentIn(paths.Workspace)
	return configured || len(connect.Wired(paths)) > 0
}

// leftByHarnesses returns the least that any harness of this workspace leaves for MEMORY.md.
func leftByHarnesses(view store.View) (wire.Allowance, error) {
	allowance := wire.Allowance(model.DefaultAllowance())
	agent, known := openclaw.Load().AgentIn(view.Paths.Workspace)
	skipped := agent.Skips(view.Policy.MemoryFile)
	wired := connect.Wired(view.Paths)
	switch {
	case !known:
	case skipped == "":
		allowance = wire.Allowance(agent.Allowance())
	case slices.Contains(wired, "openclaw"):
		known = false // our context delivers the file, and is measured below
	default:
		allowance = wire.Allowance{
			Limit: 1,
			Source: "nothing: OpenClaw does not load it, since " + skipped +
				"; `familiar connect openclaw` delivers it",
		}
	}
	for _, name := range wired {
		harness, _ := harness.Named(name)
		if harness.LoadsMarkdown && skipped == "" || harness.ContextCap == 0 {
			continue
		}
		left, err := briefing.RoomForMemory(view, usualAudience(view, harness))
		if err != nil {
			return allowance, err
		}
		if !known || left < allowance.Limit {
			known = true
			allowance = wire.Allowance{Limit: max(left, 1), Source: "what " + harness.Title + "'s context leaves"}
		}
	}
	return allowance, nil
}

// SetBudget stores the person's own budget. Zero follows the harness again.
func (b Briefer) SetBudget(a wire.Allowance) (wire.Receipt, error) {
	receipt := wire.Receipt{Message: fmt.Sprintf("The budget is now %d", a.Limit)}
	switch {
	case a.Limit < 0:
		return receipt, model.Errorf("a budget cannot be negative").
			WithHint("give a number of characters, or 0 to follow the harness")
	case a.Limit == 0:
		receipt.Message = "The budget follows the harness again"
	}
	return receipt, b.Store.UpdateRecords(func(t *store.Tx) error {
		ownBudget.Set(&t.Batch, a.Limit)
		t.Announce(wire.Update{Ledger: true, Memory: true})
		return nil
	})
}

package cli

import (
	"context"
	"fmt"

	"familiar/memory/notes"
	"familiar/model"
	"familiar/ward/wire"
)

// MemoryBudget holds the memory file against what the agent loads. It is zero if either cannot be learned,
// which the snapshot's problems explain.
func MemoryBudget(ctx context.Context, person wire.Caller, now wire.Snapshot) notes.Budget {
	doc, err := notes.Read(now.Workspace, now.MemoryFile)
	if err != nil || doc == nil {
		return notes.Budget{}
	}
	allowance, err := wire.Budget.Call(ctx, person, wire.None{})
	if err != nil {
		return notes.Budget{}
	}
	return notes.BudgetOf(doc, model.Allowance(allowance))
}

// DescribeCut says which lines are lost, in words that follow "MEMORY.md is".
func DescribeCut(b notes.Budget) string {
	return fmt.Sprintf("over its budget (%d of %d %s): the agent does not get lines %d to %d",
		b.Used, b.Limit, b.Unit, b.FirstLost, b.LastLost)
}

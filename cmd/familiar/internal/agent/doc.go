// Package agent has the commands that the agent runs: propose, await, ack and mcp. They use the
// agent socket alone, and never start an enforcer or open the ledger. Start with caller.go.
package agent

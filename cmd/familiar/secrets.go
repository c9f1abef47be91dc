package main

import (
	"context"

	"familiar/memory/secrets"
	"familiar/ward/wire"
)

// secretValues learns the workspace's secrets, if there is a workspace.
func (a *app) secretValues() []string {
	paths, err := a.paths()
	if err != nil {
		return nil
	}
	return secrets.NewLearner(paths).Values()
}

func (c *checkup) checkSecrets(ctx context.Context, person wire.Caller) {
	exposed, err := wire.Exposed.Call(ctx, person, wire.None{})
	if err != nil {
		c.addError("secrets", healthWarning, err, "restart the enforcer")
	}
	for _, problem := range exposed {
		fix := problem.Fix
		problem.Fix = ""
		c.add("secrets", healthWarning, problem.Error(), fix)
	}
}

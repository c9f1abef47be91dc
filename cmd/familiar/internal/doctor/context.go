package doctor

import (
	"context"

	"familiar/ward/wire"
)

// checkContext says what each harness's limit cuts from what the agent is told.
func (c *checkup) checkContext(ctx context.Context, person wire.Caller) {
	shortfalls, err := wire.Shortfalls.Call(ctx, person, wire.None{})
	if err != nil {
		c.addError("context", healthWarning, err, "")
	}
	for _, shortfall := range shortfalls {
		c.add("context", healthWarning, shortfall.String(), wire.ShortfallAdvice)
	}
}

package agent

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/model"
	"familiar/ward/wire"
)

// answerTimeout is how long a hung enforcer may keep an agent waiting for what needs no checks.
const answerTimeout = 10 * time.Second

// printOutcome fails unless the item is in the state that the agent hoped for.
func printOutcome(env *cli.Env, outcome wire.Outcome, hoped model.State) error {
	switch {
	case env.Out.WantsJSON:
		if err := env.Out.JSON(outcome); err != nil {
			return err
		}
	case outcome.State == hoped:
		env.Out.Say("%s", outcome.Message)
	}
	if outcome.State != hoped {
		return errors.New(outcome.Message)
	}
	return nil
}

// call makes one call as the agent, and says how to mend the two common failures.
func call[P, R any](
	ctx context.Context, env *cli.Env, socket string, method wire.Method[P, R], params P,
) (result R, err error) {
	agent, err := agentCaller(env, socket)
	if err != nil {
		return result, err
	}
	result, err = method.Call(ctx, agent, params)
	switch refusal, refused := errors.AsType[*wire.Refusal](err); {
	case errors.Is(err, wire.ErrDown):
		err = model.Errorf("%w, so nothing was sent", err).
			WithHint("your person starts it by opening `familiar`, or with `familiar enforcer`")
	case refused && refusal.Text == "unauthorized": // the kit's protocol fixes this word, and gives it no code
		err = model.Errorf("%w", err).
			WithHint("set %s to the token that the enforcer was started with", cli.TokenVariable)
	}
	return result, err
}

// socketFlag gives one of the agent's commands --socket.
func socketFlag(cmd *cobra.Command, socket *string) {
	cmd.Flags().StringVar(socket, "socket", "",
		"the enforcer's agent socket is at `PATH` (default: the workspace's)")
}

// agentCaller calls the socket, by default the workspace's. It never starts an enforcer.
func agentCaller(env *cli.Env, socket string) (wire.Caller, error) {
	if socket == "" {
		paths, err := env.Paths()
		if err != nil {
			return nil, err
		}
		socket = paths.AgentSocket
	}
	return wire.WithToken(wire.Socket(socket), os.Getenv(cli.TokenVariable)), nil
}

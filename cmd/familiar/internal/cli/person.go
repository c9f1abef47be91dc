package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/output"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/enforcer"
	"familiar/ward/ledger"
	"familiar/ward/sandbox"
	"familiar/ward/wire"
)

// Person returns the caller for the person's commands: the running enforcer, or the same code in this process.
func (env *Env) Person() (wire.Caller, error) {
	paths, err := env.Paths()
	if err != nil {
		return nil, err
	}
	return env.PersonAt(paths), nil
}

// PersonAt is Person for a workspace that is already found.
func (env *Env) PersonAt(paths model.Paths) wire.Caller {
	return personWith(env.EnforcerOptions(paths))
}

// QuickPersonAt is PersonAt for a prompt or a completion, which the shell waits for.
// It fails where it would have to start a long upgrade of the ledger, or wait for one.
func (env *Env) QuickPersonAt(paths model.Paths) wire.Caller {
	options := env.EnforcerOptions(paths)
	options.OnUpgrade = func(ledger.Progress) error { return errors.New("the ledger needs an upgrade") }
	return personWith(options)
}

func personWith(options enforcer.Options) wire.Caller {
	if sandbox.Inside() {
		return confined{}
	}
	return enforcer.Local(options)
}

// ErrConfined refuses a command of the person's inside the agent's sandbox.
var ErrConfined = model.Errorf("this command is the person's, and cannot run inside `familiar run`").
	WithHint("run it in another terminal; the agent has remember, propose, await, ack and mcp")

// confined stands in for the person's caller where the ledger and the person socket are hidden.
type confined struct{}

func (confined) Exchange(context.Context, []byte) ([]byte, error) { return nil, ErrConfined }

// Call makes one call as the person.
func Call[P, R any](env *Env, cmd *cobra.Command, method wire.Method[P, R], params P) (R, error) {
	person, err := env.Person()
	if err != nil {
		var none R
		return none, err
	}
	return method.Call(cmd.Context(), person, params)
}

// Change makes one change as the person and prints its receipt.
func Change[P any](env *Env, cmd *cobra.Command, method wire.Method[P, wire.Receipt], params P) error {
	receipt, err := Call(env, cmd, method, params)
	if err != nil {
		return err
	}
	return env.PrintReceipt(receipt)
}

// EnforcerOptions returns the options of any enforcer that runs in this process.
func (env *Env) EnforcerOptions(paths model.Paths) enforcer.Options {
	return enforcer.Options{
		ConfigDir: model.ConfigDir(),
		Paths:     paths, Version: env.Version, Getenv: os.Getenv,
		OnUpgrade: UpgradeProgress(context.Background()),
		OnFirstSight: func() {
			env.Out.Note("First sight of %s: its files, as they are on disk now, are taken as the committed ones.",
				paths.Workspace)
			if old, moved := enforcer.MovedFrom(paths); moved {
				env.Out.Note("If it was moved here, `%s relocate %s` brings its history along.",
					env.ProgramLine(), words.Shell(old))
			}
		},
	}
}

// PrintReceipt says what was done and how to reverse it, or prints the receipt as JSON.
func (env *Env) PrintReceipt(receipt wire.Receipt) error {
	if env.Out.WantsJSON {
		return env.Out.JSON(receipt)
	}
	line := env.Out.Masker.Safe(receipt.Message)
	if receipt.Event != "" {
		line += env.Out.Paint(output.Faint, "  (event "+env.Out.Masker.SafeLine(receipt.Event)+")")
	}
	fmt.Fprintln(env.Out, line)
	if receipt.HeldSecret {
		env.Out.Note("The removed text holds a secret, and the ledger still has it. Erase it with `%s forget %s`.",
			env.ProgramLine(), receipt.Event)
	}
	return nil
}

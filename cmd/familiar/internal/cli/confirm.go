package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/output"
	"familiar/model"
)

// YesFlag gives a command --yes, which Confirm reads.
func (env *Env) YesFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&env.Yes, "yes", "y", false, "go ahead without asking")
}

// Confirm returns nil if the person agrees, by --yes or at the terminal. Elsewhere it never prompts.
func (env *Env) Confirm(question string) error {
	switch {
	case env.Yes:
		return nil
	case !output.IsTerminal(os.Stdin):
		return model.Errorf("nothing was changed").
			WithHint("there is no terminal to ask on: run it again with --yes to go ahead")
	case !env.Out.Agrees(question):
		return errors.New("nothing was changed")
	}
	return nil
}

// OfferChanges shows the changes, and confirms them on a terminal. In a script it goes ahead without --yes.
func (env *Env) OfferChanges(changes []model.Change) error {
	env.Out.Changes(changes)
	if len(changes) == 0 || !output.IsTerminal(os.Stdin) {
		return nil
	}
	return env.Confirm("Make these changes?")
}

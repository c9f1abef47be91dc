package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"familiar/model"
)

// yesFlag gives a command --yes, which confirm reads.
func (a *app) yesFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVarP(&a.yes, "yes", "y", false, "go ahead without asking")
}

// confirm returns nil if the person agrees, by --yes or at the terminal. Elsewhere it never prompts.
func (a *app) confirm(question string) error {
	switch {
	case a.yes:
		return nil
	case !isTerminal(os.Stdin):
		return model.Errorf("nothing was changed").
			WithHint("there is no terminal to ask on: run it again with --yes to go ahead")
	case !a.agrees(question):
		return errors.New("nothing was changed")
	}
	return nil
}

// confirmChanges shows the changes, then confirms them. No changes need no answer.
func (a *app) confirmChanges(changes []model.Change) error {
	if len(changes) == 0 {
		return nil
	}
	a.printChanges(changes)
	return a.confirm("Make these changes?")
}

// agrees asks a yes-or-no question, whatever --yes says. Off a terminal the answer is no.
func (a *app) agrees(question string) bool {
	answer := strings.ToLower(a.prompt(question + " [y/N]"))
	return answer == "y" || answer == "yes"
}

// prompt asks for one line. Off a terminal it asks nothing and returns "".
func (a *app) prompt(question string) string {
	if !isTerminal(os.Stdin) {
		return ""
	}
	_ = a.out.Flush()
	fmt.Fprint(os.Stderr, a.masker.Safe(question), " ")
	line := make([]byte, 4096) // a terminal hands over one line for each read
	n, _ := os.Stdin.Read(line)
	return strings.TrimSpace(string(line[:n]))
}

// offerChanges is confirmChanges for a command whose name is consent enough in a script.
func (a *app) offerChanges(changes []model.Change) error {
	if !isTerminal(os.Stdin) {
		a.printChanges(changes)
		return nil
	}
	return a.confirmChanges(changes)
}

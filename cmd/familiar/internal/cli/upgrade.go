package cli

import (
	"context"
	"fmt"
	"os"

	"familiar/cmd/familiar/internal/output"
	"familiar/ward/ledger"
)

// UpgradeProgress returns a watcher that shows a long upgrade of the ledger on standard error,
// and gives it up when ctx ends.
func UpgradeProgress(ctx context.Context) ledger.Watcher {
	terminal := output.IsTerminal(os.Stderr) && os.Getenv("TERM") != "dumb"
	shown := ""
	return func(p ledger.Progress) error {
		const upgrading = "Upgrading the ledger, once; it is safe to interrupt: %d%%"
		line := fmt.Sprintf(upgrading, p.Percent)
		end := "\n"
		switch {
		case p.Elsewhere:
			line = "Waiting for another familiar, which is upgrading the ledger."
		case !terminal:
			line = fmt.Sprintf(upgrading, p.Percent/25*25) // a log needs few lines
		case p.Percent < 100:
			end = "\r"
		}
		if line != shown {
			fmt.Fprint(os.Stderr, line, end)
			shown = line
		}
		return ctx.Err()
	}
}

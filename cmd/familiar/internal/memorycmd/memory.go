package memorycmd

import (
	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
)

// Command is `familiar memory`.
func Command(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "memory",
		Short: "Review the daily logs, and promote or prune what MEMORY.md keeps",
		Long: `The familiar writes daily logs; you choose what of them it keeps in MEMORY.md.
Logs are only ever read. Every change to MEMORY.md can be undone.`,
		Example: `  familiar memory digest                  what is new, as a few cards to decide
  familiar memory search the shed roof    ask all of memory a question
  familiar memory promote 20260304-9f3c   keep one entry of a log
  familiar memory check                   find notes that may be outdated`,
	}
	cmd.AddCommand(digestCommand(env), acceptCommand(env), dismissCommand(env))
	cmd.AddCommand(
		listCommand(env), searchCommand(env), suggestCommand(env),
		promoteCommand(env), skipCommand(env), unskipCommand(env),
		showCommand(env), filesCommand(env), rewordCommand(env), moveCommand(env), retireCommand(env),
		duplicatesCommand(env), clearCommand(env), budgetCommand(env),
		checkCommand(env), confirmCommand(env), sectionsCommand(env), archiveCommand(env), fitCommand(env),
	)
	return cli.Parent(cmd)
}

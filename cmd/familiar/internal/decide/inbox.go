package decide

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/wire"
)

// Inbox is `familiar inbox`.
func Inbox(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "inbox",
		Short: "List all that waits for you, oldest first",
		Long: "List the proposals, actions, drifted files, " +
			"blocked attempts and holds that wait for you, oldest first.",
		Example: `  familiar inbox
  familiar inbox --json | jq -r '.[] | select(.kind == "drift") | .files[]'`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			now, err := cli.Call(env, cmd, wire.Overview, wire.None{})
			if err != nil {
				return err
			}
			for i, item := range now.Items {
				now.Items[i].Files = output.OrEmpty(item.Files)
			}
			switch {
			case env.Out.WantsJSON:
				return env.Out.JSON(now.Items)
			case len(now.Items) == 0:
				env.Out.Say("Nothing waits for you.")
			default:
				printItems(env, now.Items)
			}
			return nil
		},
	}
}

func printItems(env *cli.Env, items []model.Item) {
	var rows [][]string
	for _, item := range items {
		title := item.Title
		if item.ProjectName() != "" {
			title = "in " + item.ProjectName() + ": " + title
		}
		rows = append(rows, []string{item.ID, string(item.Kind), string(item.Tier), progress(item), title})
	}
	env.Out.Table([]string{"ID", "KIND", "TIER", "WHEN", "TITLE"}, rows)
}

// progress is the one thing to know about an item's progress.
func progress(item model.Item) string {
	switch {
	case item.State != model.Waiting:
		return string(item.State) + " " + output.Ago(item.Updated)
	case item.StopsAgent():
		return "agent stopped for " + words.Roughly(time.Since(*item.Stopped))
	case item.Gone && item.Repeats > 0:
		return fmt.Sprintf("agent gone, ×%d, %s", item.Repeats+1, output.Ago(item.Updated))
	case item.Gone:
		return "agent gone, " + output.Ago(item.Created)
	case item.Stale:
		return "stale"
	case item.Checking:
		return "being checked"
	case item.NeedsRun:
		return "checks need you"
	case item.Deadline != nil && time.Until(*item.Deadline) <= 0:
		return "window ran out"
	case item.Deadline != nil:
		return "applies in " + words.Roughly(time.Until(*item.Deadline))
	case item.Hold != nil:
		return fmt.Sprintf("%d/%d, %s", len(item.Hold.Acknowledged), item.Hold.Required, output.Ago(item.Created))
	case item.Repeats > 0:
		return fmt.Sprintf("×%d, %s", item.Repeats+1, output.Ago(item.Updated))
	}
	return output.Ago(item.Created)
}

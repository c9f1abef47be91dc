package setup

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/connect"
	"familiar/ward/harness"
)

// Disconnect is `familiar disconnect`.
func Disconnect(env *cli.Env) *cobra.Command {
	run := func(ctx context.Context, paths model.Paths, h harness.Harness, where scope) error {
		return runDisconnect(ctx, env, paths, h, where)
	}
	return wiringCommand(env, run, &cobra.Command{
		Use:   "disconnect HARNESS",
		Short: "Take a harness's wiring out again",
		Long: `Take out what connect put in. A file that nothing else has changed gets its
original bytes back. With no flag, every connection of the harness to this workspace goes.`,
		Example: `  familiar disconnect claude
  familiar disconnect codex --project ~/code/app`,
	})
}

func runDisconnect(ctx context.Context, env *cli.Env, paths model.Paths, h harness.Harness, where scope) error {
	named, err := where.connection(paths, h)
	if err != nil {
		return err
	}
	known, err := connect.Connections(paths)
	if err != nil {
		return err
	}
	going := slices.DeleteFunc(slices.Clone(known), func(c connect.Connection) bool {
		return c.Harness != h.Name || where != scope{} && !c.SameSpot(named)
	})
	wasRecorded := len(going) > 0
	if !wasRecorded { // a moved or cloned workspace has the wiring without the record
		going = append(going, named)
	}
	report := wiringReport{Harness: h.Name, Changed: []string{}}
	for _, c := range going {
		known = slices.DeleteFunc(known, c.SameSpot)
		plan, err := connect.Disconnect(c, known)
		if err == nil {
			err = env.OfferChanges(output.ShortPaths(paths, plan.Changes))
		}
		if err == nil {
			err = writeWiring(ctx, env.PersonAt(paths), paths, plan, "disconnect")
		}
		if err == nil && wasRecorded {
			c.Tidy()
			err = connect.Forget(paths, c)
		}
		if err != nil {
			return err
		}
		report.Changed = append(report.Changed, changedFiles(plan.Changes)...)
	}
	switch {
	case env.Out.WantsJSON:
		return env.Out.JSON(report)
	case !wasRecorded && len(report.Changed) == 0:
		env.Out.Say("%s is not connected there; nothing was changed.", h.Title)
	default:
		env.Out.SayIn(output.Green, "✓ %s is disconnected (%s changed); restart any session that is open",
			h.Title, words.Count(len(report.Changed), "file"))
	}
	return nil
}

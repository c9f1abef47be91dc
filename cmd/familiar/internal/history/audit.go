package history

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/model"
	"familiar/ward/wire"
)

// auditPage is how many events are held at once.
const auditPage = 1000

func eventKinds() []string {
	var names []string
	for _, kind := range []model.Kind{
		model.KindProposal, model.KindAction, model.KindDrift, model.KindBlocked, model.KindHold, model.KindLoss,
		model.KindFirstSight, model.KindPromotion, model.KindPrune, model.KindEdit, model.KindRestore,
		model.KindUndo, model.KindForget, model.KindDigest, model.KindObserved,
	} {
		names = append(names, string(kind))
	}
	for _, eventType := range model.EventTypes() {
		names = append(names, string(eventType))
	}
	return names
}

// Audit is `familiar audit`.
func Audit(env *cli.Env) *cobra.Command {
	var filter wire.EventsParams
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "List the ledger's events, oldest first",
		Long:  "List the ledger's events, oldest first. With --json each is the RFC's audit record.",
		Example: `  familiar audit --last 20
  familiar audit --file SOUL.md
  familiar audit --kind promotion --json
  familiar audit verify`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if filter.Kind != "" && !slices.Contains(eventKinds(), filter.Kind) {
				return cli.Usagef("no event is of kind %q", filter.Kind).
					WithHint("the kinds are %s", strings.Join(eventKinds(), ", "))
			}
			if cmd.Flags().Changed("last") && filter.Limit < 1 {
				return cli.Usagef("--last counts from 1")
			}
			person, err := env.Person()
			if err != nil {
				return err
			}
			if env.Out.WantsJSON {
				return streamRecords(cmd.Context(), env, person, filter)
			}
			return streamTable(cmd.Context(), env, person, filter)
		},
	}
	cmd.Flags().StringVar(&filter.Kind, "kind", "", "only events of this `KIND` or RFC event type")
	cmd.Flags().StringVar(&filter.File, "file", "", "only events on a file whose path contains `TEXT`")
	cmd.Flags().IntVarP(&filter.Limit, "last", "n", 0, "only the last `N` events")
	_ = cmd.RegisterFlagCompletionFunc("kind", cobra.FixedCompletions(eventKinds(), cobra.ShellCompDirectiveNoFileComp))
	cmd.AddCommand(verifyCommand(env))
	return cmd
}

// eachPage hands over the matching events oldest first: all of them, or the last filter.Limit.
func eachPage(ctx context.Context, person wire.Caller, filter wire.EventsParams, each func([]model.Event) error) error {
	// Walk back to the event just before the first one wanted.
	for skip := filter.Limit + 1; filter.Limit > 0 && skip > 0; {
		back := wire.EventsParams{
			Kind: filter.Kind, File: filter.File, Before: filter.After, Limit: min(skip, auditPage),
		}
		page, err := wire.Events.Call(ctx, person, back)
		if err != nil {
			return err
		}
		if len(page) < back.Limit {
			filter.After = ""
			break
		}
		filter.After = page[len(page)-1].ID
		skip -= len(page)
	}
	filter.OldestFirst = true
	filter.Limit = auditPage
	for {
		page, err := wire.Events.Call(ctx, person, filter)
		if err != nil || len(page) == 0 {
			return err
		}
		if err := each(page); err != nil {
			return err
		}
		filter.After = page[len(page)-1].ID
	}
}

// streamRecords prints one record a line. The label is left out and nothing is masked,
// so that each stays true to its hash; an event holds no secret.
func streamRecords(ctx context.Context, env *cli.Env, person wire.Caller, filter wire.EventsParams) error {
	next := "[\n"
	end := "[]\n"
	err := eachPage(ctx, person, filter, func(page []model.Event) error {
		for _, event := range page {
			event.Label = ""
			line, err := json.Marshal(event)
			if err != nil {
				return err
			}
			fmt.Fprintf(env.Out, "%s%s", next, output.EscapeUnseen(line))
			next = ",\n"
			end = "\n]\n"
		}
		return env.Out.Flush()
	})
	if err == nil {
		fmt.Fprint(env.Out, end)
	}
	return err
}

func streamTable(ctx context.Context, env *cli.Env, person wire.Caller, filter wire.EventsParams) error {
	header := []string{"EVENT", "WHEN", "KIND", "WHAT"}
	err := eachPage(ctx, person, filter, func(page []model.Event) error {
		rows := make([][]string, len(page))
		for i, event := range page {
			rows[i] = []string{event.ID, output.ClockTime(event.At), string(event.Kind), output.DescribeEvent(event)}
		}
		env.Out.Table(header, rows)
		header = nil
		return env.Out.Flush()
	})
	if err == nil && header != nil {
		env.Out.Say("No events match.")
	}
	return err
}

package start

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/cmd/familiar/internal/output"
	"familiar/cmd/familiar/scaffold"
	"familiar/model"
	"familiar/model/openclaw"
	"familiar/model/words"
	"familiar/ward"
	"familiar/ward/wire"
)

// Init is `familiar init`.
func Init(env *cli.Env) *cobra.Command {
	var options scaffold.Options
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Create a familiar, or add what a folder lacks",
		Long: `Create a familiar in DIR: who it is, a ward, habits, a constitution and a policy.

In a folder that already holds an agent, init adds only the files that are missing
and repairs a ward from before v0.4 of the contract. It shows that first, and never
overwrites. The name and the person are read from the files where they can be.
What only you can write, such as a purpose, is listed.`,
		Example: `  familiar init wren --name Wren --person Mara
  familiar init ~/.openclaw/workspace --yes`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			return runInit(cmd.Context(), env, initFolder(env, args, options), options)
		},
	}
	cmd.Flags().StringVar(&options.Name, "name", "", "the familiar is called `NAME`")
	cmd.Flags().StringVar(&options.Person, "person", "", "it belongs to `PERSON`")
	env.YesFlag(cmd)
	return cmd
}

// initFolder returns the folder that was named. If none was, it is the usual workspace,
// or the working folder when --name asks for a new familiar.
func initFolder(env *cli.Env, args []string, options scaffold.Options) string {
	if len(args) > 0 {
		return args[0]
	}
	if found, err := cli.FindWorkspace(env.Dir); err == nil && options.Name == "" {
		return found
	}
	return cmp.Or(env.Dir, os.Getenv("FAMILIAR_DIR"), ".")
}

type initReport struct {
	Workspace string          `json:"workspace"`
	Name      string          `json:"name"`
	Person    string          `json:"person"`
	Created   []string        `json:"created"`
	Repaired  []string        `json:"repaired"`
	Missing   []model.Problem `json:"missing"`
	Notes     []model.Problem `json:"notes"`
}

func runInit(ctx context.Context, env *cli.Env, dir string, options scaffold.Options) error {
	plan, err := planInit(env, dir, options)
	if err != nil {
		return err
	}
	report := initReport{
		Name: plan.Name, Person: plan.Person, Created: []string{}, Repaired: []string{},
		Missing: plan.Missing, Notes: plan.Notes,
	}
	if plan.TooEarly {
		return reportTooEarly(env, dir, report)
	}
	for _, change := range plan.Changes {
		if change.Before == nil {
			report.Created = append(report.Created, change.Path)
		} else {
			report.Repaired = append(report.Repaired, change.Path)
		}
	}
	adopting := model.LooksLikeWorkspace(dir)
	if adopting && len(plan.Changes) > 0 {
		if err := confirmAdoption(env, plan, report.Created); err != nil {
			return err
		}
	}
	if report.Workspace, err = applyInit(ctx, env, dir, plan.Changes); err != nil {
		return err
	}
	if env.Out.WantsJSON {
		return env.Out.JSON(report)
	}
	printInit(env, dir, report, adopting)
	return nil
}

func reportTooEarly(env *cli.Env, dir string, report initReport) (err error) {
	if report.Workspace, err = filepath.Abs(dir); err != nil {
		return err
	}
	if env.Out.WantsJSON {
		return env.Out.JSON(report)
	}
	env.Out.Say("Nothing was changed in %s.", dir)
	env.Out.Problems(report.Missing, output.Yellow)
	return nil
}

// planInit asks, at a terminal, for what neither the flags nor the files say.
func planInit(env *cli.Env, dir string, options scaffold.Options) (scaffold.Result, error) {
	plan, err := scaffold.Plan(dir, options)
	if errors.Is(err, scaffold.ErrNoName) {
		options.Name = env.Out.Ask("What is the familiar called?")
		plan, err = scaffold.Plan(dir, options)
	}
	if errors.Is(err, scaffold.ErrNoPerson) {
		options.Person = env.Out.Ask("Whom does it belong to?")
		plan, err = scaffold.Plan(dir, options)
	}
	if errors.Is(err, scaffold.ErrNoName) || errors.Is(err, scaffold.ErrNoPerson) {
		return plan, cli.Usagef("%v: give it with --name NAME --person PERSON", err)
	}
	if err == nil && !plan.TooEarly {
		noteIgnoredName(env, options.Name, plan.Name)
		noteIgnoredName(env, options.Person, plan.Person)
	}
	return plan, err
}

// noteIgnoredName says so if the files already have another name than the one given.
func noteIgnoredName(env *cli.Env, given, used string) {
	if name := words.OneLine(given); name != "" && !strings.EqualFold(name, used) {
		env.Out.Note("Using %q, not %q. To change a name that the files already have, use `familiar edit`.",
			used, given)
	}
}

func confirmAdoption(env *cli.Env, plan scaffold.Result, created []string) error {
	tell := env.Out.Say
	if env.Out.WantsJSON {
		tell = env.Out.Note
	}
	// The ward is the one file that changes what the agent may do, so it is shown whole.
	notTheWard := func(c model.Change) bool { return c.Path != model.WardFile }
	env.Out.Changes(slices.DeleteFunc(slices.Clone(plan.Changes), notTheWard))
	if len(created) > 0 {
		tell("\nNew files:\n  %s", strings.Join(created, "\n  "))
	}
	if slices.Contains(created, model.WardFile) {
		tell("\nUnder a ward the agent no longer writes MEMORY.md: it logs, and you promote.")
	}
	tell("")
	return env.Confirm("Make these changes?")
}

// applyInit goes through the enforcer where there is a ledger, which would take a direct write for drift.
func applyInit(ctx context.Context, env *cli.Env, dir string, changes []model.Change) (workspace string, err error) {
	if err := scaffold.Apply(dir, nil); err != nil {
		return "", err
	}
	if workspace, err = cli.FindWorkspace(dir); err != nil || len(changes) == 0 {
		return workspace, err
	}
	if paths, err := model.Locate(workspace); err == nil && cli.HasLedger(paths) {
		_, err = wire.Write.Call(ctx, env.PersonAt(paths), wire.WriteParams{Changes: changes, Note: "familiar init"})
		return workspace, err
	}
	return workspace, scaffold.Apply(dir, changes)
}

func printInit(env *cli.Env, dir string, report initReport, adopting bool) {
	switch {
	case len(report.Created)+len(report.Repaired) == 0:
		env.Out.Say("There is nothing to add to %s.", dir)
	case adopting:
		env.Out.SayIn(output.Green, "Adopted %s, who belongs to %s: %d files added, %d repaired.",
			report.Name, report.Person, len(report.Created), len(report.Repaired))
	default:
		env.Out.SayIn(output.Green, "Created %s, who belongs to %s, in %s.",
			report.Name, report.Person, report.Workspace)
	}
	if len(report.Missing) > 0 {
		env.Out.SayIn(output.Bold, "\nTo meet the Familiar Contract v%s it still needs what only you can write:",
			ward.ContractVersion)
		env.Out.Problems(report.Missing, output.Yellow)
	}
	env.Out.ProblemNotes(report.Notes)
	if len(report.Created) == 0 {
		return
	}
	harness := "claude"
	if openclaw.LivesIn(report.Workspace) {
		harness = "openclaw"
	}
	env.Out.SayIn(output.Bold, "\nNext, in that folder:")
	env.Out.Table(nil, [][]string{
		{"  familiar edit SOUL.md", "say who it is, in your words"},
		{"  familiar connect " + harness, "or another harness"},
		{"  familiar", "open the app"},
	})
}

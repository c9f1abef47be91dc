package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/scaffold"
	"familiar/model"
	"familiar/ward"
	"familiar/ward/wire"
)

func (a *app) initCommand() *cobra.Command {
	var options scaffold.Options
	cmd := &cobra.Command{
		Use:     "init [DIR]",
		GroupID: groupStart,
		Short:   "Create a familiar, or add what a folder lacks",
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
			return a.runInit(cmd.Context(), a.initFolder(args, options), options)
		},
	}
	cmd.Flags().StringVar(&options.Name, "name", "", "the familiar is called `NAME`")
	cmd.Flags().StringVar(&options.Person, "person", "", "it belongs to `PERSON`")
	a.yesFlag(cmd)
	return cmd
}

// initFolder is the folder given. With none, a new name means a new familiar here, and no name the usual workspace.
func (a *app) initFolder(args []string, options scaffold.Options) string {
	if len(args) > 0 {
		return args[0]
	}
	if found, err := model.FindWorkspace(a.dir); err == nil && options.Name == "" {
		return found
	}
	return cmp.Or(a.dir, os.Getenv("FAMILIAR_DIR"), ".")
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

func (a *app) runInit(ctx context.Context, dir string, options scaffold.Options) error {
	plan, err := a.planInit(dir, options)
	if err != nil {
		return err
	}
	report := initReport{Name: plan.Name, Person: plan.Person, Created: []string{}, Repaired: []string{}, Missing: plan.Missing, Notes: plan.Notes}
	for _, change := range plan.Changes {
		if change.Before == nil {
			report.Created = append(report.Created, change.Path)
		} else {
			report.Repaired = append(report.Repaired, change.Path)
		}
	}
	adopting := model.LooksLikeWorkspace(dir)
	if adopting && len(plan.Changes) > 0 {
		if err := a.confirmAdoption(dir, plan, report.Created); err != nil {
			return err
		}
	}
	if report.Workspace, err = a.applyInit(ctx, dir, plan.Changes); err != nil {
		return err
	}
	if a.json {
		return a.printJSON(report)
	}
	a.printInit(dir, report, adopting)
	return nil
}

// planInit asks, at a terminal, for what neither the flags nor the files say.
func (a *app) planInit(dir string, options scaffold.Options) (scaffold.Result, error) {
	plan, err := scaffold.Plan(dir, options)
	if errors.Is(err, scaffold.ErrNoName) {
		options.Name = a.prompt("What is the familiar called?")
		plan, err = scaffold.Plan(dir, options)
	}
	if errors.Is(err, scaffold.ErrNoPerson) {
		options.Person = a.prompt("Whom does it belong to?")
		plan, err = scaffold.Plan(dir, options)
	}
	if errors.Is(err, scaffold.ErrNoName) || errors.Is(err, scaffold.ErrNoPerson) {
		return plan, usagef("%v: give it with --name NAME --person PERSON", err)
	}
	for _, name := range [][2]string{{options.Name, plan.Name}, {options.Person, plan.Person}} {
		if given := strings.Join(strings.Fields(name[0]), " "); err == nil && given != "" && !strings.EqualFold(given, name[1]) {
			a.note("Using %q, not %q. To change a name that the files already have, use `familiar edit`.", name[1], name[0])
		}
	}
	return plan, err
}

func (a *app) confirmAdoption(dir string, plan scaffold.Result, created []string) error {
	tell := a.say
	if a.json {
		tell = a.note
	}
	// The ward is the one file that changes what the agent may do, so it is shown whole.
	a.printChanges(slices.DeleteFunc(slices.Clone(plan.Changes), func(c model.Change) bool { return c.Path != model.WardFile }))
	if len(created) > 0 {
		tell("\nNew in %s:\n  %s", dir, strings.Join(created, "\n  "))
	}
	if slices.Contains(created, model.WardFile) {
		tell("\nUnder a ward the agent no longer writes MEMORY.md: it logs, and you promote.")
	}
	tell("")
	return a.confirm("Make these changes?")
}

// applyInit goes through the enforcer where there is a ledger, which would take a direct write for drift.
func (a *app) applyInit(ctx context.Context, dir string, changes []model.Change) (workspace string, err error) {
	if err := scaffold.Apply(dir, nil); err != nil {
		return "", err
	}
	if workspace, err = model.FindWorkspace(dir); err != nil || len(changes) == 0 {
		return workspace, err
	}
	if paths, err := model.Locate(workspace); err == nil && hasLedger(paths) {
		_, err = wire.Write.Call(ctx, a.personAt(paths), wire.WriteParams{Changes: changes, Note: "familiar init"})
		return workspace, err
	}
	return workspace, scaffold.Apply(dir, changes)
}

func (a *app) printInit(dir string, report initReport, adopting bool) {
	switch {
	case len(report.Created)+len(report.Repaired) == 0:
		a.say("There is nothing to add to %s.", dir)
	case adopting:
		a.sayIn(inkGreen, "Adopted %s, who belongs to %s: %d files added, %d repaired.", report.Name, report.Person, len(report.Created), len(report.Repaired))
	default:
		a.sayIn(inkGreen, "Created %s, who belongs to %s, in %s.", report.Name, report.Person, report.Workspace)
	}
	if len(report.Missing) > 0 {
		a.sayIn(inkBold, "\nTo meet the Familiar Contract v%s it still needs what only you can write:", ward.ContractVersion)
		a.printProblems(report.Missing, inkYellow)
	}
	a.printNotes(report.Notes)
	if len(report.Created) == 0 {
		return
	}
	a.sayIn(inkBold, "\nNext, in that folder:")
	a.printTable(nil, [][]string{
		{"  familiar edit SOUL.md", "say who it is, in your words"},
		{"  familiar connect claude", "or another harness"},
		{"  familiar", "open the app"},
	})
}

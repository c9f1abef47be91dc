package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"familiar/memory/inspect"
	"familiar/model"
	"familiar/ward"
)

func (a *app) validateCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "validate [DIR]",
		GroupID: groupStart,
		Short:   "Check a workspace against the Familiar Contract",
		Long: `Check the files on disk against RFC-0001 v` + ward.ContractVersion + `, the Familiar Contract, and say where
each violation is and how to mend it. The exit status is 1 if there is any.

Notes do not affect the verdict. They say why a ward that conforms would still
not load, which of its invariants are unknown or false, and which files are not
UTF-8 or are a sync program's conflict copies.`,
		Example: `  familiar validate
  familiar validate ~/.openclaw/workspace --json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(_ *cobra.Command, args []string) error {
			dir := a.dir
			if len(args) > 0 {
				dir = args[0]
			}
			workspace, err := model.FindWorkspace(dir)
			if err != nil {
				return err
			}
			report := ward.Validate(workspace)
			report.Notes = append(report.Notes, inspect.Workspace(workspace)...)
			if a.json {
				err = a.printJSON(report)
			} else {
				a.printReport(workspace, report)
			}
			if err == nil && !report.Valid {
				return exitStatus(exitFailed)
			}
			return err
		},
	}
}

func (a *app) printReport(workspace string, report ward.Report) {
	for _, property := range report.Properties {
		if len(property.Unmet) == 0 {
			a.sayIn(inkGreen, "✓ %s", property.Name)
		} else {
			a.sayIn(inkRed, "✗ %s", property.Name)
		}
	}
	if report.Valid {
		a.sayIn(inkBold, "\n%s meets the Familiar Contract v%s.", workspace, ward.ContractVersion)
	} else {
		a.sayIn(inkBold, "\n%s does not meet the Familiar Contract v%s:", workspace, ward.ContractVersion)
		a.printProblems(report.Violations, inkRed)
	}
	a.printNotes(report.Notes)
}

func (a *app) printNotes(notes []model.Problem) {
	if len(notes) > 0 {
		a.sayIn(inkBold, "\nNotes:")
		a.printProblems(notes, inkYellow)
	}
}

func (a *app) printProblems(problems []model.Problem, style ink) {
	for _, p := range problems {
		place := p.File
		if p.Line > 0 {
			place += fmt.Sprintf(":%d", p.Line)
		}
		fmt.Fprintf(a.out, "  %s %s\n", a.paint(style, a.masker.SafeLine(place+":")), a.masker.SafeLine(p.Message))
		if p.Fix != "" {
			a.sayIn(inkFaint, "      %s", a.masker.SafeLine(p.Fix))
		}
	}
}

package main

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"familiar/cmd/familiar/internal/cli"
	"familiar/ward/commands"
)

func TestEveryCommandIsExplained(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, cmd := range rootCommand(cli.NewEnv("test")).Commands() {
		if cmd.Name() == "completion" { // cobra's own
			continue
		}
		if cmd.GroupID == "" || cmd.Short == "" || !strings.Contains(cmd.Example, "familiar ") {
			t.Errorf("%s lacks a group, a summary or an example", cmd.Name())
		}
		if !strings.Contains(string(manual), "`"+cmd.Name()) {
			t.Errorf("docs/commands.md does not list %s", cmd.Name())
		}
	}
}

// The judge decides from ward/commands which of these commands the agent may run.
func TestTheJudgesListMatchesTheCommands(t *testing.T) {
	root := rootCommand(cli.NewEnv("test"))
	root.InitDefaultHelpCmd()
	for _, open := range commands.Open() {
		cmd, rest, err := root.Find(strings.Fields(open.Name))
		if err != nil || len(rest) > 0 {
			t.Errorf("%q is listed, and is no command", open.Name)
			continue
		}
		for _, name := range open.PersonFlags {
			if cmd.Flags().Lookup(name) == nil {
				t.Errorf("%q has no flag --%s", open.Name, name)
			}
		}
	}
	// A new command must be put on one side or the other.
	persons := []string{
		"tui", "init", "approve", "veto", "grants", "undo", "edit", "restore", "forget", "backup", "relocate",
		"activity",
		"connect", "disconnect", "run", "enforcer",
		"memory accept", "memory dismiss",
		"memory promote", "memory skip", "memory unskip", "memory reword", "memory move",
		"memory retire", "memory clear-machine", "memory confirm", "memory archive", "memory fit",
	}
	var check func(parent *cobra.Command)
	check = func(parent *cobra.Command) {
		for _, cmd := range parent.Commands() {
			name := strings.TrimPrefix(cmd.CommandPath(), "familiar ")
			open := commands.Named(name).Access != commands.Person
			if open == slices.Contains(persons, name) {
				t.Errorf("%q must be either in ward/commands or among the person's", name)
			}
			if commands.IsMixed(name) {
				check(cmd)
			}
		}
	}
	check(root)
}

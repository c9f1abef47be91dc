package main

import (
	"os"
	"strings"
	"testing"
)

func TestEveryCommandIsExplained(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, cmd := range newApp().commands() {
		if cmd.GroupID == "" || cmd.Short == "" || !strings.Contains(cmd.Example, "familiar ") {
			t.Errorf("%s lacks a group, a summary or an example", cmd.Name())
		}
		if !strings.Contains(string(manual), "`"+cmd.Name()) {
			t.Errorf("docs/commands.md does not list %s", cmd.Name())
		}
	}
}

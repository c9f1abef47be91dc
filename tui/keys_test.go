package tui_test

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	_ "github.com/charmbracelet/x/exp/golden"

	"familiar/tui/keys"
)

func keyTables() string {
	var text strings.Builder
	section := func(name string, belongs func(keys.Binding) bool) {
		fmt.Fprintf(&text, "\n## %s\n\n| Key | Does | Name |\n|---|---|---|\n", name)
		for _, b := range keys.Default() {
			if belongs(b) {
				fmt.Fprintf(&text, "| `%s` | %s | `%s` |\n", strings.Join(b.Keys, "` `"), b.Help, b.Action)
			}
		}
	}
	section("Anywhere", func(b keys.Binding) bool { return b.Global() && !b.Is(keys.Moves) })
	section("Moving", func(b keys.Binding) bool { return b.Global() && b.Is(keys.Moves) })
	for i, name := range keys.PaneNames() {
		section(name, func(b keys.Binding) bool { return !b.Global() && b.Scope&(1<<i) != 0 })
	}
	return text.String()
}

func TestKeyReferenceIsCurrent(t *testing.T) {
	const (
		path   = "../docs/keys.md"
		marker = "<!-- The rest is made from the key table: go test ./tui -run KeyReference -update -->\n"
	)
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	written, _, _ := strings.Cut(string(content), marker)
	want := written + marker + keyTables()
	if flag.Lookup("update").Value.String() == "true" {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(content) != want {
		t.Fatal("docs/keys.md is stale; run: go test ./tui -run KeyReference -update")
	}
}

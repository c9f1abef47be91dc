package tui

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	_ "github.com/charmbracelet/x/exp/golden" // defines -update
)

func TestNoKeyHasTwoMeaningsInAPane(t *testing.T) {
	table := defaultKeys()
	for i, b := range table {
		for _, other := range table[:i] {
			for _, key := range b.keys {
				if b.scope&other.scope != 0 && slices.Contains(other.keys, key) {
					t.Errorf("%q is both %s and %s", key, other.action, b.action)
				}
			}
		}
		if i := slices.IndexFunc(b.keys, func(key string) bool { return !isKey(key) }); i >= 0 {
			t.Errorf("%q could not be written in the config file", b.keys[i])
		}
	}
}

func keyTables() string {
	var text strings.Builder
	section := func(name string, belongs func(binding) bool) {
		fmt.Fprintf(&text, "\n## %s\n\n| Key | Does | Name |\n|---|---|---|\n", name)
		for _, b := range defaultKeys() {
			if belongs(b) {
				fmt.Fprintf(&text, "| `%s` | %s | `%s` |\n", strings.Join(b.keys, "` `"), b.help, b.action)
			}
		}
	}
	section("Anywhere", func(b binding) bool { return b.global() && !b.is(moves) })
	section("Moving", func(b binding) bool { return b.global() && b.is(moves) })
	for i, name := range paneNames() {
		section(name, func(b binding) bool { return !b.global() && b.scope&(1<<i) != 0 })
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

func TestAKeyThatYieldsGoesToThePersonsBinding(t *testing.T) {
	table, err := rebind(defaultKeys(), map[action]keyList{actApprove: {"space"}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if b, _ := table.lookup(inProposals, "space"); b.action != actApprove || table.key(actSelectItem) == "space" {
		t.Fatalf("space is %s, and selecting is %s", b.action, table.key(actSelectItem))
	}
}

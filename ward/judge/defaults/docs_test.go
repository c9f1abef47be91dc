package defaults_test

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"familiar/ward/judge/defaults"
)

var update = flag.Bool("update", false, "write the table of lines in docs/defaults.md")

func TestManualListsEveryLine(t *testing.T) {
	const (
		path   = "../../../docs/defaults.md"
		marker = "<!-- The rest is made from the groups: go test ./ward/judge/defaults -update -->\n"
	)
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	written, _, _ := strings.Cut(string(content), marker)
	want := written + marker + lineTable()
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if string(content) != want {
		t.Fatal("docs/defaults.md is stale; run: go test ./ward/judge/defaults -update")
	}
}

func lineTable() string {
	var table strings.Builder
	table.WriteString("\n| Line | Why | For example |\n|---|---|---|\n")
	isPlain := func(call string) bool { return !strings.Contains(call, "\n") && call[0] != '@' }
	for _, line := range defaults.Lines() {
		examples := slices.Concat(line.Asks, line.Denies)
		example := ""
		if at := slices.IndexFunc(examples, isPlain); at >= 0 {
			example = "`" + strings.ReplaceAll(examples[at], "|", `\|`) + "`"
		}
		fmt.Fprintf(&table, "| `%s` | %s | %s |\n", line.Name, line.Reason, example)
	}
	return table.String()
}

package harness_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"familiar/ward/harness"
)

func TestEveryHarnessIsWhole(t *testing.T) {
	for _, h := range harness.All() {
		d := h.Dialect()
		w := h.Wiring(harness.Site{Home: t.TempDir(), HookLine: "hook", Server: []string{"familiar", "mcp"}})
		for part, has := range map[string]bool{
			"a title and a program":      h.Title != "" && h.Program != "",
			"a time-out":                 h.Timeout > 0,
			"a cap on context":           h.ContextCap > 0,
			"the user's hook files":      h.UserHookFiles != nil,
			"a shell and a reading tool": d.Tools.Shell != nil && d.Tools.Read != nil,
			"a way to take context":      d.StartEvent+d.PromptEvent != "" && d.Context != nil,
			"a reply to a turn's end":    (d.EndEvent == "") == (d.Continue == nil),
			"files to wire":              w.Files != nil,
			"a trust step":               w.TrustStep != "",
			"folders for its switches":   w.OffSwitches == nil || w.Folders != nil,
			"a home folder":              h.Confinement().Homes != nil,
		} {
			if !has {
				t.Errorf("%s lacks %s", h.Name, part)
			}
		}
	}
}

func TestADialectReadsWhatItWrites(t *testing.T) {
	want := harness.Message{Session: "s", Cwd: "/w", Tool: "look", Args: harness.Object{"path": "a"}}
	for _, h := range harness.All() {
		encoded, _ := json.Marshal(h.Dialect().Write(want))
		var payload harness.Object
		if err := json.Unmarshal(encoded, &payload); err != nil {
			t.Fatal(err)
		}
		if got := h.Dialect().Read(payload); !reflect.DeepEqual(got, want) {
			t.Errorf("%s read %+v", h.Name, got)
		}
	}
}

func TestInstructionFilesAreListedOnce(t *testing.T) {
	files := harness.InstructionFiles()
	if files[0] != "AGENTS.md" || !slices.Contains(files, "CLAUDE.md") ||
		len(slices.Compact(slices.Sorted(slices.Values(files)))) != len(files) {
		t.Errorf("got %q", files)
	}
}

func TestTheReadersNameNoHarness(t *testing.T) {
	named := regexp.MustCompile(`"\.?(` + strings.Join(harness.Names(), "|") + `)["/]`)
	for _, reader := range []string{"hook", "connect", "sandbox", "mcp"} {
		files, _ := filepath.Glob(filepath.Join("..", reader, "*.go"))
		if files == nil {
			t.Errorf("no files in %s", reader)
		}
		for _, file := range files {
			source, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			if name := named.Find(source); name != nil && !strings.HasSuffix(file, "_test.go") {
				t.Errorf("%s has %s; make that a field of the harness", file, name)
			}
		}
	}
}

package main

import (
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"
)

// importRule says which of our packages some packages may import. Both are path.Match patterns.
type importRule struct {
	packages, may string
}

// importRules is the layout. The first rule that matches a package is its rule, and a package
// with none fails the test. All but model's own packages may also import those.
func importRules() []importRule {
	const (
		parsing  = "memory memory/language memory/blocks"
		policy   = "ward ward/harness ward/habits ward/judge ward/ledger ward/wire ward/connect ward/loaded"
		features = "ward/inbox ward/sessions ward/curation ward/history ward/logbook ward/questions ward/keeper " +
			"ward/activity"
		widgets = "themes tui/keys tui/ui tui/markdown tui/diffview tui/dialog"
		shared  = "tui/core tui/records tui/excerpts tui/editor tui/forget tui/promote"
		search  = "memory/terms memory/survey memory/secrets memory/index"
		client  = "memory memory/* ward/wire ward/harness"
	)
	return []importRule{
		{"model", "model/mdscan model/words"},
		{"model/mdscan", "model/words"},
		{"model/words", ""},
		{"model/redact", "model/mdscan"},
		{"model/settings", "model model/tomlerr"},
		{"model/*", "model model/mdscan model/words"},

		{"memory", ""},
		{"memory/language", "memory"},
		{"memory/blocks", parsing},
		{"memory/terms", parsing},
		{"memory/survey", ""},
		{"memory/secrets", "memory memory/survey"},
		{"memory/index", parsing + " memory/survey memory/terms"},
		{"memory/logs", parsing},
		{"memory/notes", parsing + " memory/logs"},
		{"memory/inspect", parsing + " memory/logs memory/notes"},
		{"memory/recall", parsing + " memory/logs memory/notes " + search},
		{"memory/suggest", parsing + " memory/terms memory/logs memory/notes memory/recall"},
		{"memory/curate", parsing + " memory/logs memory/notes memory/recall memory/suggest"},
		{"memory/upkeep", parsing + " memory/terms memory/logs memory/notes memory/suggest memory/curate"},
		{"memory/drafter", parsing + " memory/logs memory/notes memory/recall memory/terms ward/sandbox"},
		{"memory/digest", "memory memory/* ward/wire"},
		{"memory/memtest", "memory memory/*"},

		{"ward", "ward/harness"},
		{"ward/harness", ""},
		{"ward/wire", ""},
		{"ward/patch", ""},
		{"ward/habits", "ward/judge/defaults"},
		{"ward/ledger", ""},
		{"ward/commands", ""},
		{"ward/sandbox", "ward/harness"},
		{"ward/connect", "ward/harness ward/wire"},
		{"ward/loaded", "ward ward/harness ward/connect"},
		{"ward/hook", "ward/harness ward/wire ward/patch"},
		{"ward/mcp", "ward/harness ward/wire"},
		{"ward/gates", "ward ward/gates/*"},
		{"ward/gates/*", "ward"},
		{"ward/judge/shell", ""},
		{"ward/judge/options", ""},
		{"ward/judge/programs", "ward/judge/shell ward/judge/options ward/judge/scripts ward/judge/search " +
			"ward/commands ward/patch"},
		{"ward/judge/patterns", "ward/judge/shell ward/judge/options ward/judge/programs ward/judge/statements"},
		{"ward/judge/*", "ward/judge/shell ward/judge/options ward/commands ward/patch"},
		{"ward/judge", "ward/judge/* ward/commands ward/harness ward/patch"},

		{"ward/store/*", "ward ward/ledger"},
		{"ward/store", policy + " ward/store/* memory memory/*"},
		{"ward/inbox", policy + " ward/store ward/store/* ward/gates ward/patch ward/sandbox memory memory/*"},
		{"ward/logbook", policy + " ward/store ward/patch memory memory/*"},
		{"ward/briefing", policy + " ward/store ward/inbox memory memory/*"},
		{"ward/sessions", policy + " ward/briefing ward/logbook ward/store ward/inbox ward/gates memory memory/*"},
		{"ward/questions", policy + " ward/store ward/inbox ward/sessions"},
		{"ward/activity", policy + " ward/store ward/sessions ward/logbook memory/logs"},
		{"ward/curation", policy + " ward/store memory memory/*"},
		{"ward/keeper", policy + " ward/store ward/store/* ward/inbox memory memory/*"},
		{"ward/history", policy + " ward/store ward/keeper ward/inbox memory memory/*"},
		{"ward/enforcer/logfile", ""},
		{"ward/enforcer", policy + " " + features + " ward/enforcer/* ward/store ward/store/* ward/gates ward/sandbox memory/secrets"},

		{"themes", ""},
		{"tui/keys", ""},
		{"tui/config", "themes tui/keys"},
		{"tui/ui", "themes tui/keys"},
		{"tui/markdown tui/diffview tui/dialog", "themes tui/keys tui/ui"},
		{"tui/tuitest", "* */* */*/*"},
		{"tui/core", widgets + " " + client},
		{"tui/* tui/panes/*", widgets + " " + client + " " + shared},
		{"tui", widgets + " " + client + " tui/* tui/panes/*"},

		{"cmd/familiar-hook", "ward/hook"},
		{"cmd/familiar/scaffold", "ward ward/harness"},
		{"cmd/familiar/demo", client + " ward/gates ward/enforcer"},
		{"cmd/familiar/internal/*", "* */* */*/* cmd/familiar/internal/*"},
		{"cmd/familiar", "* */* */*/* cmd/familiar/internal/*"},
		{"docs/benchmark/*", ""},
		{"docs/benchmark", client + " ward/ledger ward/harness ward/hook docs/benchmark/* memory/suggest"},
	}
}

func matchesAny(patterns, name string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		matched, _ := path.Match(pattern, name)
		return matched
	})
}

// mayImport returns the patterns of what a package may import.
func mayImport(name string) (patterns string, known bool) {
	const leaves = "model model/*"
	for _, rule := range importRules() {
		switch {
		case !matchesAny(rule.packages, name):
		case matchesAny(leaves, name):
			return rule.may, true
		default:
			return rule.may + " " + leaves, true
		}
	}
	return "", false
}

// goList returns a line for each package, as built for a system.
func goList(t *testing.T, system string, args ...string) []string {
	t.Helper()
	cmd := exec.Command("go", append([]string{"list", "-buildvcs=false"}, args...)...)
	cmd.Env = append(os.Environ(), "GOOS="+system)
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	if err != nil || len(out) == 0 {
		t.Fatalf("go list %v: %v", args, err)
	}
	return strings.Split(strings.TrimSpace(string(out)), "\n")
}

func TestImportRules(t *testing.T) {
	t.Parallel()
	for _, system := range []string{"linux", "darwin"} {
		for _, line := range goList(t, system, "-f", `{{.ImportPath}} {{join .Imports " "}}`, "familiar/...") {
			paths := strings.Fields(line)
			name := strings.TrimPrefix(paths[0], "familiar/")
			allowed, known := mayImport(name)
			if !known {
				t.Errorf("%s has no import rule", name)
			}
			for _, imported := range paths[1:] {
				if ours, ok := strings.CutPrefix(imported, "familiar/"); ok && !matchesAny(allowed, ours) {
					t.Errorf("%s imports %s", name, ours)
				}
				if imported == "C" || strings.HasSuffix(imported, "lipgloss/v2/compat") {
					t.Errorf("%s imports %s", name, imported)
				}
			}
		}
	}
}

// Go runs the initialisers of all that is linked, and the hook starts before every tool call.
func TestTheHookLinksLittle(t *testing.T) {
	t.Parallel()
	allowed := []string{
		"familiar/cmd/familiar-hook", "familiar/model", "familiar/ward/wire", "familiar/ward/hook", "familiar/ward/patch",
		"familiar/model/redact", "familiar/model/mdscan", "familiar/model/words", "familiar/ward/harness",
		"familiar/model/claudecode", "familiar/model/openclaw", "familiar/model/wired", "golang.org/x/sys/unix",
	}
	for _, system := range []string{"linux", "darwin"} {
		for _, line := range goList(t, system, "-deps", "-f", "{{.ImportPath}} {{.Standard}}", "familiar/cmd/familiar-hook") {
			name, standard, _ := strings.Cut(line, " ")
			if name == "net" || name == "runtime/cgo" ||
				standard == "false" && !slices.Contains(allowed, name) && !strings.HasPrefix(name, "golang.org/x/text/") {
				t.Errorf("on %s the hook links %s", system, name)
			}
		}
	}
}

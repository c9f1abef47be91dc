package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// mayImport lists, for each package, which of ours it may import. A package that is not here fails the test.
func mayImport() map[string][]string {
	const anything = "*"
	return map[string][]string{
		"model":         {},
		"memory":        {"model"},
		"themes":        {"model"},
		"ward":          {"model"},
		"ward/wire":     {"model"},
		"ward/patch":    {"model"},
		"ward/habits":   {"model"},
		"ward/ledger":   {"model"},
		"ward/sandbox":  {"model"},
		"ward/connect":  {"model"},
		"ward/gates":    {"model", "ward"},
		"ward/judge":    {"model", "ward/patch"},
		"ward/hook":     {"model", "ward/wire", "ward/patch"},
		"ward/mcp":      {"model", "ward/wire"},
		"tui":           {"model", "memory", "themes", "ward/wire"},
		"ward/enforcer": {"model", "memory", "ward", "ward/wire", "ward/patch", "ward/habits", "ward/ledger", "ward/sandbox", "ward/connect", "ward/gates", "ward/judge"},

		"cmd/familiar-hook":     {"model", "ward/wire", "ward/hook", "ward/patch"},
		"cmd/familiar/scaffold": {"model", "ward"},
		"cmd/familiar/demo":     {"model", "memory", "ward/wire", "ward/gates", "ward/enforcer"},
		"cmd/familiar":          {anything},
		"docs/benchmark":        {"model", "ward/ledger", "ward/wire"},
	}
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
			allowed, known := mayImport()[name]
			if !known {
				t.Errorf("%s has no import rule", name)
			}
			for _, path := range paths[1:] {
				if ours, ok := strings.CutPrefix(path, "familiar/"); ok && !slices.Contains(allowed, ours) && !slices.Contains(allowed, "*") {
					t.Errorf("%s imports %s", name, ours)
				}
				if path == "C" || strings.HasSuffix(path, "lipgloss/v2/compat") {
					t.Errorf("%s imports %s", name, path)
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
		"github.com/aymanbagabas/go-udiff/lcs",
	}
	for _, system := range []string{"linux", "darwin"} {
		for _, line := range goList(t, system, "-deps", "-f", "{{.ImportPath}} {{.Standard}}", "familiar/cmd/familiar-hook") {
			path, standard, _ := strings.Cut(line, " ")
			if path == "net" || path == "runtime/cgo" ||
				standard == "false" && !slices.Contains(allowed, path) && !strings.HasPrefix(path, "golang.org/x/text/") {
				t.Errorf("on %s the hook links %s", system, path)
			}
		}
	}
}

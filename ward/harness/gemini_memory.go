package harness

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"familiar/model"
)

// geminiMemory lists Gemini CLI's private notes on a project, whose short name it keeps in a registry.
func geminiMemory(folder, project string) []string {
	if project == "" {
		return []string{"tmp/*/memory/*.md"}
	}
	var registry struct{ Projects map[string]string }
	content, _ := model.ReadFile(filepath.Join(folder, "projects.json"), model.MaxConfigBytes)
	_ = json.Unmarshal(content, &registry) // with none, it has yet to name the project
	words := strings.FieldsFunc(strings.ToLower(filepath.Base(project)), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	return []string{"tmp/" + cmp.Or(registry.Projects[project], strings.Join(words, "-"), "project") + "/memory/*.md"}
}

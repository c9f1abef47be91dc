package harness

import (
	"cmp"
	"path/filepath"
	"strings"
)

// geminiMemory lists Gemini CLI's private notes on a project, whose short name it keeps in a registry.
func geminiMemory(folder, project string) []string {
	name := "*"
	if project != "" {
		isDash := func(r rune) bool { return r == '-' }
		parts := strings.FieldsFunc(dashed(strings.ToLower(filepath.Base(project))), isDash)
		registered := readSettings(filepath.Join(folder, "projects.json")).Child("projects").Text(project)
		name = cmp.Or(registered, strings.Join(parts, "-"), "project")
	}
	return []string{"tmp/" + name + "/memory/*.md"}
}

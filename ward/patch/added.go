package patch

import (
	"strings"

	"familiar/model"
)

// Added returns the text that an edit brings in, whether or not it fits its file.
func Added(edit model.Edit) string {
	if edit.Op != model.EditPatch && edit.Op != model.EditDiff && len(edit.Replacements) == 0 {
		return edit.Content
	}
	var added strings.Builder
	for line := range strings.Lines(edit.Content) {
		if rest, isAdded := strings.CutPrefix(line, "+"); isAdded {
			added.WriteString(rest)
		}
	}
	for _, replacement := range edit.Replacements {
		added.WriteString("\n" + replacement.New)
	}
	return added.String()
}

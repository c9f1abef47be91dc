package enforcer

import (
	"cmp"
	"os"
	"strings"

	"familiar/model"
)

// spelled returns the name under which a file is committed, in whatever letter
// case. The exact name wins, and stands for a file that is not committed.
func spelled(committed map[string]string, name string) string {
	if committed[name] != "" {
		return name
	}
	var found string
	for path := range committed {
		if strings.EqualFold(path, name) && (found == "" || path < found) {
			found = path
		}
	}
	return cmp.Or(found, name)
}

func isWard(path string) bool { return strings.EqualFold(path, model.WardFile) }

// isOtherFile reports whether path exists as a file of its own, as it can where letter case counts.
func (e *enforcer) isOtherFile(path, than string) bool {
	one, err := os.Lstat(e.abs(path))
	other, _ := os.Lstat(e.abs(than))
	return err == nil && !os.SameFile(one, other)
}

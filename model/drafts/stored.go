package drafts

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"familiar/model"
)

// Copy is the path of a file that an unsaved edit has left: the draft, what it started from, or an editor's backup.
type Copy string

// Copies lists them all.
func Copies(paths model.Paths) []Copy {
	drafts := filepath.Join(paths.State, draftsDir)
	names, _ := fs.Glob(os.DirFS(drafts), "*/*") // the pattern is valid
	var copies []Copy
	for _, name := range names {
		path := filepath.Join(drafts, name)
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			copies = append(copies, Copy(path))
		}
	}
	return copies
}

// IsOf reports whether the edit was of this file of the workspace.
func (c Copy) IsOf(file string) bool {
	return strings.HasPrefix(filepath.Base(filepath.Dir(string(c))), draftPrefix(file))
}

// Replace gives the copy new content, whole or not at all.
func (c Copy) Replace(content []byte) error {
	staged := string(c) + ".new"
	if err := os.WriteFile(staged, content, 0o600); err != nil {
		return err
	}
	return os.Rename(staged, string(c))
}

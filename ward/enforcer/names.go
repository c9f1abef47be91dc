package enforcer

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"familiar/model"
	"familiar/ward"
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

// escape stands before the hex of each byte of a name that is not UTF-8.
const escape = string(utf8.RuneError)

// nameOf makes a path fit for JSON, which would turn "caf\xe9" and "caf\xe8" into one. pathOf reverses it.
func nameOf(path string) string {
	if !strings.ContainsRune(path, utf8.RuneError) {
		return path
	}
	var name strings.Builder
	for path != "" {
		r, size := utf8.DecodeRuneInString(path)
		if r != utf8.RuneError {
			name.WriteRune(r)
		} else {
			for _, b := range []byte(path[:size]) {
				fmt.Fprintf(&name, "%s%X", escape, b)
			}
		}
		path = path[size:]
	}
	return name.String()
}

func pathOf(name string) string {
	parts := strings.Split(name, escape)
	for i, part := range parts[1:] {
		parts[i+1] = escape + part
		if b, err := strconv.ParseUint(part[:min(2, len(part))], 16, 8); err == nil && b >= utf8.RuneSelf {
			parts[i+1] = string([]byte{byte(b)}) + part[2:]
		}
	}
	return strings.Join(parts, "")
}

// guarded returns the names of the files that a surface guards, and of their folders.
func (e *enforcer) guarded(surface *ward.Surface) (files, folders []string) {
	files, folders = surface.Guarded(os.DirFS(e.Paths.Workspace))
	for _, paths := range [][]string{files, folders} {
		for i, path := range paths {
			paths[i] = nameOf(path)
		}
	}
	if e.bare.Load() {
		return slices.DeleteFunc(files, func(path string) bool { return !keptWhenBare(path) }), []string{"."}
	}
	return files, folders
}

package sandbox

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Sight is what an agent will see. All that it does not list is read-only.
type Sight struct {
	Writable []string `json:"writable"`
	// Private can be written, but the person's own is not changed.
	Private []string `json:"private"`
	// Readable is what stays in sight of the home, and what is read-only within the other lists.
	Readable []string `json:"readable"`
	// Copies are read-only, and stand in for settings.
	Copies []string `json:"copies"`
	Hidden []string `json:"hidden"`
	// Variables are the names of those that are withheld, in whole or in part.
	Variables []string `json:"withheld_variables"`
}

// Sight describes the sandbox as it is laid out.
func (a *Agent) Sight() Sight {
	l := a.layout
	s := Sight{Variables: a.withheld}
	for _, path := range slices.Sorted(maps.Keys(l.view)) {
		m := l.view[path]
		_, missing := os.Lstat(path)
		switch {
		case path == "/" || path == l.home && m.access == empty || within(path, marker) || m.access == link:
		case m.access == writable:
			if l.view.accessTo(filepath.Dir(path)) != writable {
				s.Writable = append(s.Writable, path)
			}
		case m.access == private || m.access == scratch || m.access == layered:
			s.Private = append(s.Private, path)
		case missing != nil:
		case m.access == empty || m.source == os.DevNull:
			s.Hidden = append(s.Hidden, path)
		case filepath.Dir(m.source) == l.copies:
			s.Copies = append(s.Copies, path)
		default:
			s.Readable = append(s.Readable, path)
		}
	}
	entries, _ := os.ReadDir(l.home) // nothing is shown of a home that cannot be listed
	for _, entry := range entries {
		path := filepath.Join(l.home, entry.Name())
		if _, decided := l.view[path]; !decided && !l.view.shows(path) {
			s.Hidden = append(s.Hidden, path)
		}
	}
	slices.Sort(s.Hidden)
	return s
}

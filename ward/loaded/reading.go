package loaded

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"familiar/model"
	"familiar/ward"
)

// Reading is what the committed versions load. It remembers what each version imports, so that the
// next one reads only the versions that are new. The zero value has read nothing.
type Reading struct {
	Places Places
	Loaded ward.Loaded
	// mentions are by the hash of a version.
	mentions map[string][]string
}

// Next returns the reading of other committed versions, which are hashes by file.
func (r Reading) Next(committed map[string]string, content func(hash string) ([]byte, error)) (Reading, error) {
	next := Reading{Places: r.Places, mentions: map[string][]string{}}
	var failure error
	next.Loaded = r.Places.WithImports(maps.Keys(committed), func(name string) []string {
		hash := committed[name]
		mentions, known := r.mentions[hash]
		if !known && hash != "" {
			text, err := content(hash)
			failure = cmp.Or(failure, err)
			mentions = Mentions(text)
		}
		next.mentions[hash] = mentions
		return mentions
	})
	return next, failure
}

// OnDisk returns what a harness that starts now, in a project, would load.
func OnDisk(paths model.Paths, project string) ward.Loaded {
	places := Find(paths, realPath(project))
	surface := places.Surface(nil, model.MemoryFile)
	inside, _ := surface.Guarded(os.DirFS(paths.Workspace))
	outside, _ := surface.GuardedOutside(paths.Workspace)
	return places.WithImports(slices.Values(slices.Concat(inside, outside)), func(name string) []string {
		if !filepath.IsAbs(name) {
			name = filepath.Join(paths.Workspace, name)
		}
		content, _ := model.ReadFile(name, model.MaxDocumentBytes) // nor could the harness read it
		return Mentions(content)
	})
}

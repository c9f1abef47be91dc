package inbox

import (
	"os"
	"strings"

	"familiar/model"
	"familiar/ward/store"
	"familiar/ward/store/disk"
)

// linksToMend returns the symlinks whose coming or going is all that happened to the drifted files behind
// them, each with its target now and as it should be. Restoring those files changes the link, and nothing
// that it leads to.
func linksToMend(t *store.FileTx, chosen []model.Version) map[string]model.Step {
	restored := map[string]string{}
	for _, v := range chosen {
		restored[v.Path] = v.Offered.Before
	}
	links := map[string]model.Step{}
	explained := map[string]bool{}
	for _, v := range chosen {
		switch seen := t.Sighting(v.Path); {
		case v.Offered.Before == "":
			// A top folder that is a link is the person's own arrangement, whatever has appeared in it.
			via := t.Disk.FirstLink(v.Path)
			isInner := strings.Contains(via.Path, "/") && t.Policy.Guards(via.Path)
			if via.Path == v.Path || isInner {
				links[via.Path] = model.Step{Before: via.Target}
				explained[v.Path] = true
			}
		case v.Offered.After == "" && seen.Via.Path != "":
			target := t.Disk.Relative(seen.Link)
			hash, inStep := restored[target]
			if !inStep {
				hash, _ = t.Disk.HashFile(target) // one that cannot be read is no match
			}
			if _, err := os.Lstat(t.Disk.Abs(seen.Via.Path)); disk.Absent(err) && hash == v.Offered.Before {
				links[seen.Via.Path] = model.Step{After: seen.Via.Target}
				explained[v.Path] = true
			}
		}
	}
	if len(links) == 0 {
		return nil
	}
	leaveOut := func(path string) {
		for place := range disk.UpFrom(path) {
			if !explained[path] {
				delete(links, place)
			}
		}
	}
	for path := range t.Policy.Committed {
		leaveOut(path)
	}
	for path := range driftedFiles(t.View) {
		leaveOut(path)
	}
	return links
}

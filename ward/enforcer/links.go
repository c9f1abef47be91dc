package enforcer

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward/ledger"
)

// upFrom yields a path of the workspace, and then each folder above it.
func upFrom(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for path != "." && yield(path) {
			path = filepath.Dir(path)
		}
	}
}

// firstLink returns the first symlink on the way to a file, which may be the file itself.
func (e *enforcer) firstLink(path string) ledger.Symlink {
	for _, place := range slices.Backward(slices.Collect(upFrom(path))) {
		if target, err := os.Readlink(e.abs(place)); err == nil {
			return ledger.Symlink{Path: place, Target: nameOf(target)}
		}
	}
	return ledger.Symlink{}
}

// behindLink reports whether a file is one of these links, or lies under one.
func behindLink(links map[string]model.Step, path string) bool {
	for place := range upFrom(path) {
		if _, found := links[place]; found {
			return true
		}
	}
	return false
}

// linksToMend returns the symlinks whose coming or going is all that happened to the drifted files behind
// them, each with its target now and as it should be. Restoring those files changes the link, and nothing
// that it leads to.
func (e *enforcer) linksToMend(p *policy, chosen []model.Version) map[string]model.Step {
	restored := map[string]string{}
	for _, v := range chosen {
		restored[v.Path] = v.Offered.Before
	}
	links := map[string]model.Step{}
	explained := map[string]bool{}
	for _, v := range chosen {
		switch seen := e.sightings[v.Path]; {
		case v.Offered.Before == "":
			// A top folder that is a link is the person's own arrangement, whatever has appeared in it.
			if via := e.firstLink(v.Path); via.Path == v.Path || strings.Contains(via.Path, "/") {
				links[via.Path] = model.Step{Before: via.Target}
				explained[v.Path] = true
			}
		case v.Offered.After == "" && seen.Via.Path != "":
			target := e.relative(seen.Link)
			hash, inStep := restored[target]
			if !inStep {
				hash, _ = e.hashFile(target) // one that cannot be read is no match
			}
			if _, err := os.Lstat(e.abs(seen.Via.Path)); absent(err) && hash == v.Offered.Before {
				links[seen.Via.Path] = model.Step{After: seen.Via.Target}
				explained[v.Path] = true
			}
		}
	}
	if len(links) == 0 {
		return nil
	}
	leaveOut := func(path string) {
		for place := range upFrom(path) {
			if !explained[path] {
				delete(links, place)
			}
		}
	}
	for path := range p.committed {
		leaveOut(path)
	}
	for path := range newDriftList(e.waiting()).byFile {
		leaveOut(path)
	}
	return links
}

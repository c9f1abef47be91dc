package enforcer

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// decideDrift keeps the versions on disk, or restores the committed ones, of the named files or else of all.
// The ledger has both either way.
func (t *txn) decideDrift(item ledger.Item, files []string, d wire.DecideParams) (string, error) {
	chosen, rest, err := t.e.pick(item, files)
	if err != nil {
		return "", err
	}
	entry := itemEntry(item, model.PrincipalWrite, "restored")
	entry.Note = d.Note
	entry.Label = ""
	entry.Files = pathsOf(chosen)
	state := model.Vetoed
	var message string
	switch {
	case d.Approve:
		state = model.Approved
		err = t.keepDrift(item, entry, chosen)
		message = entry.Summary
	case item.Oversized:
		message = t.restoreOversized(entry, chosen[0])
	default:
		message = t.restoreDrift(entry, chosen)
	}
	if len(rest) == 0 {
		t.end(item, state, d.Note)
		return message, err
	}
	// What is left was seen at this revision too.
	t.put(withFiles(item, rest))
	return message + ". " + count(len(rest), "file still waits", "files still wait") + " in " + item.ID, err
}

// pick parts an item's files into those that are named, or lie in a folder that is, and the rest.
// No names pick them all.
func (e *enforcer) pick(item ledger.Item, names []string) (chosen, rest []model.Version, err error) {
	if len(names) == 0 {
		return item.Versions, nil, nil
	}
	used := map[string]bool{}
	for _, name := range names {
		used[e.relative(name)] = false
	}
	for _, v := range item.Versions {
		named := false
		for place := range upFrom(v.Path) {
			if _, given := used[place]; given {
				used[place] = true
				named = true
			}
		}
		if named {
			chosen = append(chosen, v)
		} else {
			rest = append(rest, v)
		}
	}
	for _, name := range names {
		if !used[e.relative(name)] {
			return nil, nil, fmt.Errorf("%s has no file at %s\n`familiar show %[1]s` lists its files", item.ID, name)
		}
	}
	return chosen, rest, nil
}

func (e *enforcer) relative(name string) string {
	if inside, err := filepath.Rel(e.Paths.Workspace, name); err == nil {
		return inside
	}
	return filepath.Clean(name)
}

func (t *txn) keepDrift(item ledger.Item, entry *ledger.Entry, chosen []model.Version) error {
	if item.Oversized {
		return fmt.Errorf("%w, or restore it with `familiar veto %s`",
			&model.TooLargeError{What: chosen[0].Path, Limit: model.MaxDocumentBytes}, item.ID)
	}
	var versions []model.Version
	for _, v := range chosen {
		if err := t.mustLoadVersion(v.Path, v.Offered.After); err != nil {
			return model.Errorf("%w", err).
				WithHint("mend it with `familiar edit %s`, or restore it with `familiar veto %s`", v.Path, item.ID)
		}
		if !v.Offered.Changed() {
			t.keepLink(v.Path)
		}
		versions = append(versions, model.Version{Path: v.Path, Committed: v.Offered})
	}
	entry.Decision = "kept"
	entry.Summary = "Kept the change to " + listFiles(entry.Files)
	t.byPersonVersions(entry, alreadyWritten, versions...)
	return nil
}

// keepLink accepts a new symlink to the committed content, which no version would record.
func (t *txn) keepLink(path string) {
	seen := t.e.sightings[path]
	seen.Link = t.e.linkOf(path)
	t.Sight(path, seen)
	t.done = append(t.done, func() { t.e.sightings[path] = seen })
}

func (t *txn) restoreDrift(entry *ledger.Entry, chosen []model.Version) string {
	entry.Details.Links = t.e.linksToMend(t.policy, chosen)
	entry.Details.Modes = map[string]fs.FileMode{}
	var versions []model.Version
	for _, v := range chosen {
		back := v.Offered.Reversed()
		versions = append(versions, model.Version{Path: v.Path, Disk: back})
		if behindLink(entry.Details.Links, v.Path) {
			continue
		}
		t.writes = append(t.writes, write{path: v.Path, Step: back, how: overDrift})
		if info, err := os.Lstat(t.e.abs(v.Path)); err == nil && back.After == "" && info.Mode().Perm() != usualMode {
			entry.Details.Modes[v.Path] = info.Mode().Perm()
		}
	}
	for path, target := range entry.Details.Links {
		t.writes = append(t.writes, write{path: path, Step: target, how: asLink})
	}
	t.done = append(t.done, func() { t.e.removeEmptyFolders(versions) })
	entry.Summary = "Restored " + listFiles(entry.Files)
	t.byPersonVersions(entry, alreadyWritten, versions...)
	if len(chosen) > 1 {
		return entry.Summary + "; the other versions are in History"
	}
	return entry.Summary + "; the other version is in History"
}

// restoreOversized moves aside a file that the ledger cannot hold, under a name that no harness loads.
func (t *txn) restoreOversized(entry *ledger.Entry, v model.Version) string {
	aside := fmt.Sprintf("%s.too-large-%s~", filepath.Base(v.Path), t.now.Format("20060102-150405"))
	t.writes = append(t.writes, write{path: v.Path, Step: model.Step{After: v.Offered.Before}, how: overDrift, aside: aside})
	entry.Summary = "Restored " + v.Path + "; the other version is beside it, as " + aside
	t.byPerson(entry)
	return entry.Summary
}

// removeEmptyFolders tidies up after removed files. A top folder, such as skills, stays.
func (e *enforcer) removeEmptyFolders(versions []model.Version) {
	folders := map[string]bool{}
	for _, v := range versions {
		for dir := range upFrom(filepath.Dir(v.Path)) {
			if v.Disk.After == "" && filepath.Dir(dir) != "." {
				folders[dir] = true
			}
		}
	}
	deepestFirst := slices.SortedFunc(maps.Keys(folders), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, dir := range deepestFirst {
		if e.linkOf(dir) != "" {
			continue
		}
		// Python makes its cache again from the sources, should they come back.
		if left, _ := os.ReadDir(e.abs(dir)); len(left) == 1 && left[0].Name() == "__pycache__" {
			_ = os.RemoveAll(e.abs(dir + "/__pycache__"))
		}
		_ = syscall.Rmdir(e.abs(dir)) // one that holds anything else stays
	}
}

// driftAgain makes the files of an undone decision wait again, in their item.
func (t *txn) driftAgain(item ledger.Item, undone ledger.Entry) {
	listed := newDriftList(t.e.waiting()).byFile
	var versions []model.Version
	if item.State == model.Waiting {
		versions = slices.Clone(item.Versions)
	}
	for _, v := range undone.Versions {
		if listed[v.Path] == nil {
			versions = append(versions, model.Version{Path: v.Path, Offered: cmp.Or(v.Committed, v.Disk.Reversed())})
		}
	}
	if len(versions) == 0 {
		return
	}
	slices.SortFunc(versions, shallowFirst)
	if !slices.Equal(versions, item.Versions) {
		item = withFiles(item, versions)
		item.Revision++
	}
	item.State = model.Waiting
	item.Note = ""
	t.put(item)
}

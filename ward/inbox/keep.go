package inbox

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/store/disk"
	"familiar/ward/wire"
)

// decideDrift keeps the versions on disk, or restores the committed ones, of the named files or else of all.
// The ledger has both either way.
func decideDrift(t *store.FileTx, item ledger.Item, files []string, d wire.DecideParams) (string, error) {
	chosen, rest, err := pick(t.View, item, files)
	if err != nil {
		return "", err
	}
	entry := itemEvent(item, model.PrincipalWrite, model.DecisionRestored)
	entry.Note = d.Note
	entry.Label = ""
	entry.Files = pathsOf(chosen)
	decision := moveVeto
	var message string
	switch {
	case d.Approve:
		decision = moveApprove
		err = keepDrift(t, item, entry, chosen)
		message = entry.Summary
	case item.Oversized:
		message = restoreOversized(t, entry, chosen[0])
	default:
		message = restoreDrift(t, entry, chosen)
	}
	if len(rest) == 0 {
		end(t.Tx, item, decision, d.Note)
		return message, err
	}
	// What is left was seen at this revision too.
	t.Put(withFiles(item, rest))
	left := words.CountOf(len(rest), "file still waits", "files still wait")
	return message + ". " + left + " in " + item.ID, err
}

// pick parts an item's files into those that are named, or lie in a folder that is, and the rest.
// No names pick them all.
func pick(view store.View, item ledger.Item, names []string) (chosen, rest []model.Version, err error) {
	if len(names) == 0 {
		return item.Versions, nil, nil
	}
	used := map[string]bool{}
	for _, name := range names {
		used[view.Disk.Relative(name)] = false
	}
	for _, v := range item.Versions {
		named := false
		for place := range disk.UpFrom(v.Path) {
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
		if !used[view.Disk.Relative(name)] {
			return nil, nil, model.Errorf("%s has no file at %s", item.ID, name).
				WithHint("`familiar show %s` lists its files", item.ID)
		}
	}
	return chosen, rest, nil
}

func keepDrift(t *store.FileTx, item ledger.Item, entry *ledger.Entry, chosen []model.Version) error {
	if item.Oversized {
		return fmt.Errorf("%w, or restore it with `familiar veto %s`",
			&model.TooLargeError{What: chosen[0].Path, Limit: model.MaxDocumentBytes}, item.ID)
	}
	var versions []model.Version
	for _, v := range chosen {
		if err := t.MustLoadVersion(v.Path, v.Offered.After); err != nil {
			return model.Errorf("%w", err).
				WithHint("mend it with `familiar edit %s`, or restore it with `familiar veto %s`",
					v.Path, item.ID)
		}
		if !v.Offered.Changed() {
			t.KeepLink(v.Path)
		}
		versions = append(versions, model.Version{Path: v.Path, Committed: v.Offered})
	}
	entry.Decision = model.DecisionKept
	entry.Summary = "Kept the change to " + words.Few(entry.Files)
	t.ApplyKeptByPerson(entry, store.AlreadyWritten, versions...)
	return nil
}

func restoreDrift(t *store.FileTx, entry *ledger.Entry, chosen []model.Version) string {
	entry.Details.Links = linksToMend(t, chosen)
	entry.Details.Modes = map[string]fs.FileMode{}
	var versions []model.Version
	for _, v := range chosen {
		back := v.Offered.Reversed()
		versions = append(versions, model.Version{Path: v.Path, Disk: back})
		if store.BehindLink(entry.Details.Links, v.Path) {
			continue
		}
		t.AddWrite(store.Write{Path: v.Path, Step: back, How: store.OverDrift})
		info, err := os.Lstat(t.Disk.Abs(v.Path))
		if err == nil && back.After == "" && info.Mode().Perm() != store.UsualMode {
			entry.Details.Modes[v.Path] = info.Mode().Perm()
		}
	}
	for path, target := range entry.Details.Links {
		t.AddWrite(store.Write{Path: path, Step: target, How: store.AsLink})
	}
	t.TidyFolders(versions)
	entry.Summary = "Restored " + words.Few(entry.Files)
	t.ApplyKeptByPerson(entry, store.AlreadyWritten, versions...)
	if len(chosen) > 1 {
		return entry.Summary + "; the other versions are in History"
	}
	return entry.Summary + "; the other version is in History"
}

// restoreOversized moves aside a file that the ledger cannot hold, under a name that no harness loads.
func restoreOversized(t *store.FileTx, entry *ledger.Entry, v model.Version) string {
	aside := fmt.Sprintf("%s.too-large-%s~", filepath.Base(v.Path), t.Now.Format("20060102-150405"))
	t.AddWrite(store.Write{
		Path: v.Path, Step: model.Step{After: v.Offered.Before}, How: store.OverDrift, Aside: aside,
	})
	entry.Summary = "Restored " + v.Path + "; the other version is beside it, as " + aside
	t.RecordByPerson(entry)
	return entry.Summary
}

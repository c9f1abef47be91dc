package inbox

import (
	"bytes"
	"fmt"
	"os"
	"slices"

	"familiar/model"
	"familiar/model/redact"
	"familiar/model/textdiff"
	"familiar/ward/gates"
	"familiar/ward/patch"
	"familiar/ward/store/disk"
)

// draftChanges turns edits into whole files, on top of what an earlier revision had.
func draftChanges(
	workspace disk.Workspace, scene gates.Scene, edits []model.Edit, earlier []model.Change,
) ([]model.Change, *gates.Refusal) {
	var named []string
	for _, edit := range edits {
		named = append(named, edit.Path)
		if edit.MoveTo != "" {
			named = append(named, edit.MoveTo)
		}
	}
	// One file may be edited twice under one name; under two names Gate 2 refuses it.
	slices.Sort(named)
	named = slices.Compact(named)
	resolved, refused := gates.Resolve(scene, named)
	if refused != nil {
		return nil, refused
	}
	for _, path := range resolved {
		if disk.EscapeName(path) != path {
			return nil, &gates.Refusal{Reason: fmt.Sprintf(
				"the name %q is not valid UTF-8; choose another, or ask the person to rename the file", path)}
		}
		// Events must name their files exactly, and can never be erased.
		if masked := redact.Mask(path); masked != path {
			return nil, &gates.Refusal{Reason: "the name " + masked + " holds a secret; choose another"}
		}
	}
	d := draft{workspace: workspace, changes: append([]model.Change{}, earlier...)}
	for _, edit := range edits {
		edit.Path = resolved[slices.Index(named, edit.Path)]
		if edit.MoveTo != "" {
			edit.MoveTo = resolved[slices.Index(named, edit.MoveTo)]
		}
		if err := d.apply(edit); err != nil {
			return nil, &gates.Refusal{Reason: err.Error(), Files: []string{edit.Path}}
		}
	}
	d.catchUp()
	if len(d.changes) > 1 {
		d.changes = slices.DeleteFunc(d.changes, func(c model.Change) bool {
			return textdiff.SameFile(c.Before, c.After)
		})
	}
	return d.changes, nil
}

// draft is a proposal's files while its edits are applied.
type draft struct {
	workspace disk.Workspace
	changes   []model.Change
}

func (d *draft) apply(edit model.Edit) error {
	c, err := d.file(edit.Path)
	if err != nil {
		return err
	}
	after, err := patch.Apply(c.After, edit)
	if err != nil && !textdiff.SameFile(c.Before, c.After) {
		// The agent sees the file on disk, without the changes that still wait.
		if after, err = patch.Apply(c.Before, edit); err == nil && after != nil {
			after = textdiff.MergeEdits(c.Before, c.After, after)
		}
	}
	if err != nil {
		return err
	}
	executable := edit.Executable || c.Executable || bytes.HasPrefix(after, []byte("#!"))
	if edit.MoveTo != "" {
		c.After = nil
		c.Executable = false
		if info, err := os.Stat(d.workspace.Abs(edit.Path)); err == nil && info.Mode()&0o100 != 0 {
			executable = true
		}
		if c, err = d.file(edit.MoveTo); err != nil {
			return err
		}
	}
	c.After = after
	c.Executable = executable && c.Before == nil && after != nil
	return nil
}

// file returns the draft of a file, starting anew if the file has changed on disk.
func (d *draft) file(path string) (*model.Change, error) {
	onDisk, err := d.workspace.Read(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	at := slices.IndexFunc(d.changes, func(c model.Change) bool { return c.Path == path })
	if at < 0 {
		at = len(d.changes)
		d.changes = append(d.changes, model.Change{})
	}
	if c := &d.changes[at]; c.Path == "" || !textdiff.SameFile(c.Before, onDisk) {
		*c = model.Change{Path: path, Before: onDisk, After: onDisk}
	}
	return &d.changes[at], nil
}

// catchUp carries the earlier changes over to files that have since changed on disk, and
// gives up those that no longer fit. One stale file would keep the whole proposal from applying.
func (d *draft) catchUp() {
	for i, c := range d.changes {
		onDisk, err := d.workspace.Read(c.Path)
		if err != nil {
			continue // the survey reports it, and the proposal stays stale
		}
		after, conflict := textdiff.Carry(c.Before, c.After, onDisk)
		if conflict != nil {
			after = onDisk
		}
		d.changes[i] = model.Change{
			Path: c.Path, Before: onDisk, After: after, Executable: c.Executable && onDisk == nil,
		}
	}
}

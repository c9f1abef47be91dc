package enforcer

import (
	"bytes"
	"fmt"
	"slices"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/gates"
	"familiar/ward/patch"
)

// materialise turns edits into whole files, on top of what an earlier revision had.
func (t *txn) materialise(scene gates.Scene, edits []model.Edit, earlier []model.Change) ([]model.Change, *gates.Refusal) {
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
		if nameOf(path) != path {
			return nil, &gates.Refusal{Reason: fmt.Sprintf("the name %q is not valid UTF-8; choose another, or ask the person to rename the file", path)}
		}
		// Events must name their files exactly, and can never be erased.
		if masked := redact.Mask(path); masked != path {
			return nil, &gates.Refusal{Reason: "the name " + masked + " holds a secret; choose another"}
		}
	}
	d := draft{txn: t, changes: earlier}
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
		d.changes = slices.DeleteFunc(d.changes, func(c model.Change) bool { return !(step{c.Before, c.After}).changed() })
	}
	return d.changes, nil
}

// draft is a proposal's files while its edits are applied.
type draft struct {
	*txn
	changes []model.Change
}

func (d *draft) apply(edit model.Edit) error {
	c, err := d.file(edit.Path)
	if err != nil {
		return err
	}
	after, err := patch.Apply(c.After, edit)
	if err != nil && (step{c.Before, c.After}).changed() {
		// The agent sees the file on disk, without the changes that still wait.
		if after, err = patch.Apply(c.Before, edit); err == nil && after != nil {
			after = mergeEdits(c.Before, c.After, after)
		}
	}
	if err != nil {
		return err
	}
	executable := edit.Executable || c.Executable || bytes.HasPrefix(after, []byte("#!"))
	if edit.MoveTo != "" {
		c.After = nil
		c.Executable = false
		executable = executable || d.e.sightings[edit.Path].Mode&0o100 != 0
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
	disk, err := d.e.read(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	at := slices.IndexFunc(d.changes, func(c model.Change) bool { return c.Path == path })
	if at < 0 {
		at = len(d.changes)
		d.changes = append(d.changes, model.Change{})
	}
	if c := &d.changes[at]; c.Path == "" || (step{c.Before, disk}).changed() {
		*c = model.Change{Path: path, Before: disk, After: disk}
	}
	return &d.changes[at], nil
}

// catchUp carries the earlier changes over to files that have since changed on disk, and
// gives up those that no longer fit. One stale file would keep the whole proposal from applying.
func (d *draft) catchUp() {
	for i, c := range d.changes {
		disk, err := d.e.read(c.Path)
		if err != nil {
			continue // sync reports it, and the proposal stays stale
		}
		after, conflict := carry(step{c.Before, c.After}, disk)
		if conflict != nil {
			after = disk
		}
		d.changes[i] = model.Change{Path: c.Path, Before: disk, After: after, Executable: c.Executable && disk == nil}
	}
}

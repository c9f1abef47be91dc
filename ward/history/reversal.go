package history

import (
	"bytes"
	"cmp"
	"errors"

	"familiar/model"
	"familiar/model/textdiff"
	"familiar/ward/store"
)

// reversal takes an event's changes out of the files as they are now.
type reversal struct {
	*store.FileTx
	// erasedBy is the forget that altered a version that the result rests on, if any did.
	erasedBy string
}

// caveat is what the undo's summary must add.
func (r *reversal) caveat() string {
	if r.erasedBy == "" {
		return ""
	}
	return withoutErased(r.erasedBy)
}

func withoutErased(by string) string { return ", without the lines that " + by + " erased" }

// reverse takes a version's change out of the file, on disk and as committed.
func (r *reversal) reverse(v model.Version) (model.Version, error) {
	committed := r.Policy.Committed[v.Path]
	disk, err := r.KeepFile(v.Path)
	if err != nil {
		return model.Version{}, err
	}
	onDisk, diskErr := r.without(v.Path, v.Disk, disk)
	inForce, committedErr := r.without(v.Path, v.Committed, committed)
	// Drift that has been settled since must not come back with the undo.
	if v.Disk.Changed() && v.Committed.Changed() && disk == committed {
		if committedErr == nil && (diskErr != nil || committed != inForce) {
			onDisk = inForce
			diskErr = nil
		} else {
			inForce = onDisk
			committedErr = diskErr
		}
	}
	return model.Version{
		Path:      v.Path,
		Disk:      model.Step{Before: disk, After: onDisk},
		Committed: model.Step{Before: committed, After: inForce},
	}, cmp.Or(diskErr, committedErr)
}

// without returns the hash of the current version less a change.
func (r *reversal) without(path string, change model.Step, current string) (string, error) {
	if !change.Changed() || current == change.Before {
		return current, nil
	}
	earlier, err := r.Ledger.Remains(change.Before)
	if err != nil || earlier.By == "" && current == change.After {
		return change.Before, err
	}
	before, after, err := r.StoredStep(path, change)
	if err != nil {
		return "", err
	}
	altered := cmp.Or(before.Erasure, after.Erasure)
	switch {
	case before.Whole || after.Whole || altered.By != "" && bytes.Equal(before.Text, after.Text):
		return "", errors.New("`familiar forget` (" + altered.By + ") erased what it changed")
	case before.Binary || after.Binary:
		return "", errors.New("it is a binary file, and has changed since")
	}
	now, err := r.CurrentText(path, current)
	if errors.Is(err, model.ErrBinary) {
		return "", textdiff.ErrConflict
	}
	if err != nil {
		return "", err
	}
	carried, err := textdiff.Undo(before.Text, after.Text, now)
	if err != nil {
		return "", err
	}
	r.erasedBy = cmp.Or(r.erasedBy, altered.By)
	return r.Keep(carried), nil
}

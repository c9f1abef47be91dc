package history

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/words"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// Restore brings back files as an event left or found them.
func (h History) Restore(p wire.RestoreParams) (wire.Receipt, error) {
	return h.Store.UpdateWithReceipt(func(t *store.FileTx) (wire.Receipt, error) {
		entry, err := findEvent(t.View, p.Event)
		if err != nil {
			return wire.Receipt{}, err
		}
		versions, err := restorable(entry, p)
		if err != nil {
			return wire.Receipt{}, err
		}
		var restored []model.Version
		var files []string
		back := restoration{FileTx: t, RestoreParams: p, entry: entry}
		for _, v := range versions {
			r, err := back.bringBack(v)
			if err != nil {
				return wire.Receipt{}, err
			}
			if r.Disk.Changed() || r.Committed.Changed() {
				restored = append(restored, r)
				files = append(files, v.Path)
			}
		}
		if len(files) == 0 {
			return wire.Receipt{Message: "That version is already in place" + back.caveat}, nil
		}
		summary := "Restored " + words.Few(files) + back.when() + back.caveat
		event := model.Event{Type: model.PrincipalWrite, Kind: model.KindRestore, Summary: summary}
		t.ApplyKeptByPerson(&ledger.Entry{Event: event}, store.ForPerson, restored...)
		return wire.Receipt{Message: summary}, nil
	})
}

// restoration returns files to one side of an event.
type restoration struct {
	*store.FileTx
	wire.RestoreParams
	entry ledger.Entry
	// caveat is what the summary must add if a version is not the original.
	caveat string
}

func (r *restoration) when() string {
	if r.Before {
		return " from before " + r.entry.ID
	}
	return " as of " + r.entry.ID
}

// bringBack returns to one side of a version. A write made during drift has the
// drift on both sides, which its diff does not show, so that comes back as drift.
func (r *restoration) bringBack(v model.Version) (model.Version, error) {
	committed := r.Policy.Committed[v.Path]
	disk, err := r.KeepFile(v.Path)
	onDisk, diskErr := r.side(v.Path, store.ShownStep(v))
	if err = cmp.Or(err, diskErr); err != nil {
		return model.Version{}, err
	}
	inForce := committed
	switch {
	case v.Committed.Changed():
		inForce, err = r.side(v.Path, v.Committed)
	case r.entry.Kind == model.KindDrift || !v.Disk.Changed():
		inForce = onDisk
	}
	return model.Version{
		Path:      v.Path,
		Disk:      model.Step{Before: disk, After: onDisk},
		Committed: model.Step{Before: committed, After: inForce},
	}, cmp.Or(err, r.MustLoadVersion(v.Path, inForce))
}

// side returns the hash to restore. What forget has left of a version comes only when asked for.
func (r *restoration) side(path string, s model.Step) (string, error) {
	hash := s.After
	if r.Before {
		hash = s.Before
	}
	if remains, err := r.Ledger.Remains(hash); err != nil || remains.By == "" {
		return hash, err
	}
	left, err := r.StoredVersion(path, hash)
	if err != nil {
		return "", err
	}
	left.Whole = left.Whole || left.Size == 0
	problem := "nothing was restored: " + left.Of(path+r.when())
	switch {
	case left.Whole:
		return "", model.Errorf("%s", problem).
			WithHint("`familiar audit --file %s` lists its other versions", path)
	case !r.Partial:
		return "", model.Errorf("%s", problem).WithHint("add --partial to restore the lines that are left")
	}
	r.caveat = withoutErased(left.By)
	return left.Hash, nil
}

// restorable returns the versions of an event that were ever on disk or committed.
func restorable(entry ledger.Entry, p wire.RestoreParams) ([]model.Version, error) {
	switch {
	case entry.Forgotten:
		return nil, errors.New("the content of " + entry.ID + " was erased by `familiar forget`")
	case entry.Kind == model.KindFirstSight && p.Before:
		return nil, errors.New("nothing is known from before " + entry.ID)
	case entry.Kind == model.KindBlocked || entry.Kind == model.KindProposal && entry.Type != model.ProposalApproved:
		return nil, model.Errorf("%s only proposed that version, so it cannot be restored", entry.ID).
			WithHint("approve the proposal, or use `familiar edit`")
	}
	versions := slices.DeleteFunc(entry.Versions, func(v model.Version) bool {
		return p.File != "" && !strings.EqualFold(v.Path, p.File)
	})
	if len(versions) == 0 {
		return nil, model.Errorf("%s has no version of %s", entry.ID, cmp.Or(p.File, "any file")).
			WithHint("`familiar show %s` lists its files", entry.ID)
	}
	return versions, nil
}

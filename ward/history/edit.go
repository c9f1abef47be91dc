package history

import (
	"cmp"
	"errors"
	"io"

	"familiar/model"
	"familiar/model/textdiff"
	"familiar/model/words"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// Document returns a guarded file or a topic file, on disk and as committed, for the person to edit.
func (h History) Document(file wire.Ref) (wire.Document, error) {
	view := h.Store.View()
	path, err := editablePath(view, file.ID)
	if err != nil {
		return wire.Document{}, err
	}
	if err := refuseLargeBinary(view, path); err != nil {
		return wire.Document{}, err
	}
	onDisk, committed, err := view.Both(path)
	return wire.Document{Path: path, Disk: onDisk, Committed: committed}, err
}

// editablePath returns the path of a file that the person may edit here.
func editablePath(view store.View, name string) (string, error) {
	path, err := view.GuardedPath(name)
	if kept := view.Disk.Relative(name); err != nil && view.IsUnguardedMemory(kept) {
		path = kept
	} else if err != nil {
		return "", err
	}
	layout := view.Layout()
	switch {
	case view.IsUnguardedMemory(path):
		return path, cmp.Or(layout.Writable(), layout.CheckPath(path))
	case layout.Has(path):
		return path, layout.Writable()
	}
	return path, nil
}

// refuseLargeBinary fails if a file, on disk or as committed, is binary and too large to pass through a socket.
func refuseLargeBinary(view store.View, path string) error {
	committed, err := view.StoredVersion(path, view.Policy.Committed[path])
	if err != nil {
		return err
	}
	err = view.Disk.Stream(path, func(content io.Reader, size int64) (err error) {
		if size > model.MaxProposalBytes {
			_, err = io.Copy(model.NewTextBuffer(path, size), content)
		}
		return err
	})
	if errors.Is(err, model.ErrBinary) || committed.Binary && committed.Size > model.MaxProposalBytes {
		return model.Errorf("%s is a binary file of over %d MiB, so it cannot be edited here",
			path, model.MaxProposalBytes>>20).
			WithHint("change it with its own program, then keep the change in `familiar inbox`")
	}
	return err
}

// Edit is the person's audited write.
func (h History) Edit(p wire.WriteParams) (wire.Receipt, error) {
	return h.Store.UpdateWithReceipt(func(t *store.FileTx) (wire.Receipt, error) {
		entry := &ledger.Entry{Event: model.Event{
			Type: model.PrincipalWrite, Kind: model.KindEdit, Note: store.Excerpt(p.Note, store.MaxWhy),
		}}
		var changes []store.FileChange
		var files []string
		var aside string
		for _, c := range p.Changes {
			var err error
			if c.Path, err = editablePath(t.View, c.Path); err != nil {
				return wire.Receipt{}, err
			}
			if textdiff.SameFile(c.Before, c.After) {
				continue
			}
			if err := store.MustLoad(c.Path, c.After); err != nil {
				return wire.Receipt{}, err
			}
			change, overlapsDrift, err := t.PlanChange(c)
			if err != nil {
				return wire.Receipt{}, err
			}
			if overlapsDrift || store.MustLoad(c.Path, change.Committed.After) != nil {
				change.Committed.After = c.After
				aside = ", keeping the outside change that you edited"
			}
			changes = append(changes, change)
			files = append(files, c.Path)
		}
		if len(changes) == 0 {
			return wire.Receipt{Message: "Nothing changed"}, nil
		}
		entry.Summary = "Edited " + words.Few(files) + aside
		t.ApplyByPerson(entry, changes...)
		return wire.Receipt{Message: entry.Summary}, nil
	})
}

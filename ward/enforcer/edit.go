package enforcer

import (
	"path/filepath"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

func (e *enforcer) document(_ peer, file wire.Ref) (wire.Document, error) {
	t := e.begin()
	path, err := t.guardedPath(file.ID)
	if err != nil {
		return wire.Document{}, err
	}
	if err := t.refuseLargeBinary(path); err != nil {
		return wire.Document{}, err
	}
	disk, committed, err := t.both(path)
	return wire.Document{Path: path, Disk: disk, Committed: committed}, err
}

// guardedPath returns a protected or editable file's path in the workspace, in its committed spelling.
func (t *txn) guardedPath(name string) (string, error) {
	path := filepath.Clean(pathOf(name))
	if filepath.IsAbs(path) {
		path, _ = filepath.Rel(t.e.Paths.Workspace, path)
	}
	if path = nameOf(path); !filepath.IsLocal(path) || !t.policy.guards(path) {
		return "", model.Errorf("%s is not a protected or editable file of this workspace", name).
			WithHint("change it with any editor")
	}
	if committed := t.policy.path(path); committed != path && !t.e.isOtherFile(path, committed) {
		return committed, nil
	}
	return path, nil
}

// edit is the person's audited write.
func (e *enforcer) edit(_ peer, p wire.WriteParams) (wire.Receipt, error) {
	return e.act(func(t *txn) (wire.Receipt, error) {
		entry := &ledger.Entry{Event: model.Event{Type: model.PrincipalWrite, Kind: model.KindEdit, Note: excerpt(p.Note, maxWhy)}}
		var revisions []revision
		var files []string
		var aside string
		for _, c := range p.Changes {
			var err error
			if c.Path, err = t.guardedPath(c.Path); err != nil {
				return wire.Receipt{}, err
			}
			if !(step{c.Before, c.After}).changed() {
				continue
			}
			if err := mustLoad(c.Path, c.After); err != nil {
				return wire.Receipt{}, err
			}
			r, swallowed, err := t.change(c)
			if err != nil {
				return wire.Receipt{}, err
			}
			if swallowed || mustLoad(c.Path, r.committed.after) != nil {
				r.committed.after = c.After
				aside = ", keeping the outside change that you edited"
			}
			revisions = append(revisions, r)
			files = append(files, c.Path)
		}
		if len(revisions) == 0 {
			return wire.Receipt{Message: "Nothing changed"}, nil
		}
		entry.Summary = "Edited " + listFiles(files) + aside
		t.byPerson(entry, revisions...)
		return wire.Receipt{Message: entry.Summary}, nil
	})
}

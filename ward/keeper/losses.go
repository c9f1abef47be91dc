package keeper

import (
	"cmp"
	"path"
	"slices"

	"familiar/model"
	"familiar/ward/ledger"
)

// gone marks, in memory only, a record that has been erased.
const gone state = "gone"

// account settles what became of each missing text, and of the losses that have come back.
func (l *look) account(missing []*record) error {
	err := l.dropReturned()
	if err == nil && len(missing) > 0 {
		err = l.trace(missing)
	}
	l.records = slices.DeleteFunc(l.records, func(r *record) bool { return r.state == gone })
	return cmp.Or(err, l.changes.flush())
}

func (l *look) drop(r *record) {
	r.state = gone
	l.changes.erase(r)
}

// dropReturned ends the losses whose text is back in a file of the same name.
func (l *look) dropReturned() error {
	arrivals := l.arrivals()
	for _, r := range l.records {
		files := arrivals[path.Base(r.path)]
		if l.isFirst {
			files = append(slices.Clip(files), r.path)
		}
		if r.state != lost || len(files) == 0 {
			continue
		}
		content, err := l.shelf.content(r)
		if err != nil {
			return err
		}
		if slices.ContainsFunc(files, func(file string) bool { return l.holds(file, content) }) {
			l.drop(r)
		}
	}
	return nil
}

func (l *look) holds(file string, text []byte) bool {
	content := l.read(file)
	return content != nil && !mostlyGone(text, content)
}

// trace makes each missing text a loss, unless the person took it out or it lies elsewhere in the workspace.
func (l *look) trace(missing []*record) error {
	missing, err := l.withoutCurated(missing)
	if err != nil || len(missing) == 0 {
		return err
	}
	s := newSearch(l)
	for _, r := range missing {
		content, err := l.shelf.content(r)
		if err != nil {
			return err
		}
		s.want(r, content)
	}
	if err := s.run(); err != nil {
		return err
	}
	for _, r := range missing {
		holder := s.holderOf(r)
		switch {
		case holder == "":
			r.state = lost
			l.newlyLost = append(l.newlyLost, r.path)
		case l.isKept(holder) || l.view.Policy.Guards(holder):
			l.drop(r)
			continue
		default:
			r.state = archived
			r.holder = holder
			r.stamp = l.holderStamp(holder)
		}
		l.changes.put(r, nil)
	}
	return nil
}

// withoutCurated drops the copies that say nothing, and those of files that the person cut or removed.
// Where more has gone since the person's change, the copy becomes the version that they left.
func (l *look) withoutCurated(missing []*record) ([]*record, error) {
	left, err := l.leftByPerson(missing)
	if err != nil {
		return nil, err
	}
	var rest []*record
	for _, r := range missing {
		var content []byte
		hash, isCurated := left[r]
		if isCurated {
			content, _ = l.view.Content(hash) // what forget has erased is no loss either
		} else if content, err = l.shelf.content(r); err != nil {
			return nil, err
		}
		if !isCut(r.path, content, l.read(r.path)) || r.state == present && !l.isKept(r.path) {
			l.drop(r)
			continue
		}
		if isCurated {
			l.changes.put(r, content)
		}
		rest = append(rest, r)
	}
	return rest, l.changes.flush()
}

// leftByPerson returns the version that the person last wrote of each file, if that was after its copy.
func (l *look) leftByPerson(missing []*record) (map[*record]string, error) {
	byPath := map[string]*record{}
	since := l.event
	for _, r := range missing {
		if r.state == present {
			byPath[r.path] = r
			since = min(since, r.event)
		}
	}
	left := map[*record]string{}
	filter := ledger.Filter{After: ledger.EventID(since), OldestFirst: true}
	err := l.view.Ledger.Walk(filter, func(e ledger.Entry) error {
		for _, v := range e.Versions {
			r := byPath[v.Path]
			if r != nil && v.Disk.Changed() && e.Kind != model.KindObserved && ledger.Seq(e.ID) > r.event {
				left[r] = v.Disk.After
			}
		}
		return nil
	})
	return left, err
}

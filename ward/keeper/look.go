package keeper

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"familiar/memory/notes"
	"familiar/memory/survey"
	"familiar/model"
	"familiar/ward/inbox"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/store/disk"
)

// settling lets a save, a checkout or a move end before a missing file is taken for lost.
const settling = 300 * time.Millisecond

// Look brings the copies up to date, and lists what is lost. It returns how long it took to list the files.
func (k *Keeper) Look(ctx context.Context) (listing time.Duration, err error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if err := k.store.CheckFooting(); err != nil {
		return 0, err
	}
	err = k.mending(func() error {
		l := &look{Keeper: k, ctx: ctx, changes: batch{shelf: k.shelf}, arrived: map[string]bool{}}
		defer func() { listing = l.listing }()
		return l.run()
	})
	if ctx.Err() == nil {
		k.noteFault(err)
	}
	return listing, err
}

func (l *look) run() error {
	l.isFirst = l.records == nil
	missing, err := l.compare()
	if err == nil && len(missing) > 0 && model.Pause(l.ctx, settling) {
		// The person's own write may be under way, and this waits for its event.
		if err = l.store.Survey(); err == nil {
			missing, err = l.compare()
		}
	}
	if err = cmp.Or(err, l.ctx.Err()); err == nil {
		err = l.account(missing)
	}
	if err == nil {
		err = inbox.ListLoss(l.store, l.lostFiles(), l.newlyLost)
	}
	if err != nil {
		l.records = nil
	}
	return err
}

// look is one comparison of the files with their copies.
type look struct {
	*Keeper
	ctx     context.Context
	view    store.View
	layout  notes.Layout
	changes batch
	// event is the number of the ledger's last event, from before the files were listed.
	event   int64
	listing time.Duration
	// isFirst means that the look before, if any, may have been cut short.
	isFirst bool
	// arrived has the files that are new or have changed.
	arrived   map[string]bool
	newlyLost []string
}

// compare copies what is new or has changed, and returns the copies whose text is not where it was.
func (l *look) compare() (missing []*record, err error) {
	if err := l.begin(); err != nil {
		return nil, err
	}
	started := time.Now()
	files := survey.Take(l.view.Paths.Workspace, started).Files
	l.listing = time.Since(started)
	unseen := make(map[string]*record, len(l.records))
	holders := map[string]int64{}
	for _, r := range l.records {
		switch r.state {
		case present:
			unseen[r.path] = r
		case archived:
			if _, known := holders[r.holder]; !known {
				holders[r.holder] = l.holderStamp(r.holder)
			}
			if holders[r.holder] != r.stamp {
				missing = append(missing, r)
			}
		}
	}
	for _, file := range files {
		name := disk.EscapeName(file.Path)
		r := unseen[name]
		delete(unseen, name)
		if r != nil && r.stamp == int64(file.Stamp) || r == nil && !l.isKept(name) {
			continue
		}
		cut, err := l.refresh(r, file)
		if err = cmp.Or(err, l.ctx.Err(), l.changes.err); err != nil {
			return nil, cmp.Or(l.changes.flush(), err)
		}
		if cut {
			missing = append(missing, r)
		}
	}
	for _, r := range unseen {
		// A file in a folder that cannot be listed is not gone.
		if info, err := os.Stat(l.view.Disk.Abs(r.path)); disk.Absent(err) || err == nil && info.IsDir() {
			missing = append(missing, r)
		}
	}
	return missing, l.changes.flush()
}

func (l *look) begin() (err error) {
	if err := l.store.CheckFooting(); err != nil {
		return err
	}
	l.view = l.store.View()
	l.layout = l.view.Layout()
	if l.records == nil {
		if l.records, err = l.shelf.records(`true`); err != nil {
			return err
		}
	}
	return l.view.Ledger.Walk(ledger.Filter{Limit: 1}, func(last ledger.Entry) error {
		l.event = ledger.Seq(last.ID)
		return nil
	})
}

// isKept is true of a log or a topic file, unless the ledger has its versions, or Codex remakes it at will.
func (l *look) isKept(file string) bool {
	if l.layout.Runtime == model.Codex && (file == "raw_memories.md" || strings.HasPrefix(file, "rollout_summaries/")) {
		return false
	}
	_, isLog := model.LogDay(file)
	return (isLog || l.layout.IsTopic(file)) && !l.view.Policy.Guards(file)
}

// refresh copies a file, unless it has lost most of the copy's text. With no copy yet, r is nil.
func (l *look) refresh(r *record, file survey.File) (cut bool, err error) {
	name := disk.EscapeName(file.Path)
	content := l.read(name)
	if content == nil {
		return false, nil // the last copy that could be made stays
	}
	var before []byte
	if r == nil {
		r = &record{path: name, state: present}
		l.records = append(l.records, r)
	} else if before, err = l.shelf.content(r); err != nil || isCut(name, before, content) {
		return err == nil, err
	}
	r.event = l.event
	r.stamp = 0
	if file.Stable {
		r.stamp = int64(file.Stamp)
	}
	if before != nil && bytes.Equal(before, content) {
		content = nil
	} else {
		l.arrived[name] = true
	}
	l.changes.put(r, content)
	return false, nil
}

// read returns a file of the workspace, or nil if it is gone, too large or unreadable.
func (l *look) read(file string) []byte {
	content, err := model.ReadFile(l.view.Disk.Abs(file), model.MaxDocumentBytes)
	if err != nil {
		return nil
	}
	if content == nil {
		return []byte{}
	}
	return content
}

func (l *look) lostFiles() []string {
	var files []string
	for _, r := range l.records {
		if r.state == lost {
			files = append(files, r.path)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// arrivals returns the files that are new or have changed, by their last name.
func (l *look) arrivals() map[string][]string {
	named := map[string][]string{}
	for file := range l.arrived {
		named[path.Base(file)] = append(named[path.Base(file)], file)
	}
	return named
}

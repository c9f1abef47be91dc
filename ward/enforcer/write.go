package enforcer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"familiar/model"
	"familiar/ward/ledger"
)

// writeKind says what a write does about a symlink, or something else odd, in its way.
type writeKind int

const (
	// forPerson follows the symlink that the committed version had, and refuses a new one.
	forPerson writeKind = iota
	// forAgent follows none.
	forAgent
	// overDrift is forPerson, but replaces a new symlink, since that is the drift.
	overDrift
	// alreadyWritten is another program's write, which only needs recording.
	alreadyWritten
)

type write struct {
	path string
	// Step names versions that the txn or the ledger has.
	model.Step
	how writeKind
}

var errOvertaken = errors.New("another program keeps changing the file\ntry again when it is quiet")

// intent lists the files of a write that has begun. The write's own commit
// clears it, so one that is found later was never confirmed, and is rolled back.
const intent ledger.Setting[[]intended] = "intent"

type intended struct {
	// Real is the absolute path that is replaced.
	Real string      `json:"real"`
	Mode fs.FileMode `json:"mode"`
	model.Step
}

// writeThenCommit replaces the files and commits the batch, all or nothing.
func (t *txn) writeThenCommit() error {
	e := t.e
	batch := &t.Batch
	if len(t.writes) == 0 {
		return e.ledger.Commit(batch)
	}
	var swaps []*swap
	defer func() {
		for _, s := range swaps {
			s.close()
		}
	}()
	var begun ledger.Batch
	var files []intended
	for _, w := range t.writes {
		s, err := t.prepare(w)
		if err != nil {
			return err
		}
		swaps = append(swaps, s)
		if before := t.spool.version(w.Before); before != nil {
			begun.KeepFrom(w.Before, before)
		}
		files = append(files, intended{nameOf(s.real()), s.mode, w.Step})
	}
	intent.Set(&begun, files)
	if err := e.ledger.Commit(&begun); err != nil {
		return err
	}
	intent.Set(batch, nil)
	err := replaceAll(swaps)
	if err == nil {
		err = e.ledger.Commit(batch)
	}
	if err != nil {
		e.unfinished = true
		_ = e.rollBack() // tried again before anything else is written
		return err
	}
	for _, s := range swaps {
		e.watchDisplaced(s)
	}
	return nil
}

// rollBack undoes a write that a crash or a fault left unconfirmed.
func (e *enforcer) rollBack() error {
	if !e.unfinished {
		return nil
	}
	files, err := intent.Get(e.ledger)
	if err != nil {
		return err
	}
	var batch ledger.Batch
	for _, file := range files {
		if err := e.rollBackFile(file); err != nil {
			return fmt.Errorf("cannot roll back an interrupted write of %s: %w", file.Real, err)
		}
		intent.Set(&batch, nil)
	}
	err = e.ledger.Commit(&batch)
	e.unfinished = err != nil
	return err
}

func (e *enforcer) rollBackFile(file intended) error {
	dir, name := filepath.Split(pathOf(file.Real))
	folder, err := os.OpenRoot(dir)
	if absent(err) {
		return nil
	} else if err != nil {
		return err
	}
	s := &swap{folder: folder, name: name, mode: file.Mode, source: e.ledger.Copy}
	defer s.close()
	s.removeTemporaries()
	current, err := os.OpenFile(dir+name, model.ReadFlags, 0)
	if err == nil {
		s.Before, _, err = hashOpen(current)
		_ = current.Close()
	}
	if err != nil && !absent(err) || s.Before != file.After {
		return nil // not yet replaced, or changed since by someone else, which shows as drift
	}
	s.After = file.Before
	s.seen, _ = folder.Lstat(name)
	return replaceAll([]*swap{s})
}

// prepare finds where a write lands and checks that the expected bytes are there.
func (t *txn) prepare(w write) (*swap, error) {
	e := t.e
	if after := t.spool.version(w.After); after != nil && after.Size() > model.MaxDocumentBytes {
		return nil, &model.TooLargeError{What: w.path, Limit: model.MaxDocumentBytes}
	}
	s := &swap{write: w, name: filepath.Base(pathOf(w.path)), mode: cmp.Or(e.sightings[w.path].Mode, 0o644)}
	s.source = t.copyVersion
	var err error
	if target := pathOf(e.linkToFollow(w)); target != "" {
		s.name = filepath.Base(target)
		s.folder, err = os.OpenRoot(filepath.Dir(target))
	} else {
		s.folder, err = e.openFolder(filepath.Dir(pathOf(w.path)))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", w.path, err)
	}
	if err := s.compare(); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// linkToFollow returns the real path of a write that may go through a symlink.
func (e *enforcer) linkToFollow(w write) string {
	if w.how == forAgent {
		return ""
	}
	if link := e.sightings[w.path].Link; link != "" && (link == e.linkOf(w.path) || link == e.danglingLinkOf(w.path)) {
		return link
	}
	dir := filepath.Dir(w.path)
	if folder := e.linkOf(dir); folder != "" && (w.how == forPerson && w.Before == "" || e.committedThrough(dir, folder)) {
		return filepath.Join(folder, filepath.Base(w.path))
	}
	return ""
}

// committedThrough reports whether a committed file was seen in dir while that led to folder.
func (e *enforcer) committedThrough(dir, folder string) bool {
	for path, seen := range e.sightings {
		if filepath.Dir(path) == dir && seen.Link == filepath.Join(folder, filepath.Base(path)) {
			return true
		}
	}
	return false
}

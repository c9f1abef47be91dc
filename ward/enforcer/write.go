package enforcer

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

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
	// asLink makes or removes a symlink. Its step holds targets in place of hashes.
	asLink
)

const (
	usualMode   fs.FileMode = 0o644
	programMode fs.FileMode = 0o755
)

type write struct {
	path string
	// Step names versions that the txn or the ledger has.
	model.Step
	how writeKind
	// newMode, if set, is for a file that is not there yet.
	newMode fs.FileMode
	// aside, if set, is the name that the file there now is given, unread.
	aside string
}

var errOvertaken = model.Errorf("another program keeps changing the file").
	WithHint("try again when it is quiet")

// intent lists the files of a write that has begun. The write's own commit
// clears it, so one that is found later was never confirmed, and is rolled back.
const intent ledger.Setting[[]intended] = "intent"

type intended struct {
	// Real is the absolute path that is replaced.
	Real string      `json:"real"`
	Mode fs.FileMode `json:"mode"`
	Link bool        `json:"link,omitempty"`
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
	defer func() { closeAll(swaps) }()
	var begun ledger.Batch
	var files []intended
	for _, w := range t.writes {
		s, err := t.prepare(w)
		if err != nil {
			return err
		}
		if swaps = append(swaps, s); len(swaps) > manyFiles {
			s.closeOld()
		}
		if before := t.spool.version(w.Before); before != nil {
			begun.KeepFrom(w.Before, before)
		}
		files = append(files, intended{Real: nameOf(s.real()), Mode: s.mode, Link: w.how == asLink, Step: w.Step})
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
	removeStaged(files)
	if err := e.takeBack(files); err != nil {
		return fmt.Errorf("cannot roll back an interrupted write: %w", err)
	}
	var batch ledger.Batch
	if len(files) > 0 {
		intent.Set(&batch, nil)
	}
	err = e.ledger.Commit(&batch)
	e.unfinished = err != nil
	return err
}

// removeStaged removes the new files that were never published.
func removeStaged(files []intended) {
	prefixes := map[string][]string{}
	for _, file := range files {
		dir, name := filepath.Split(pathOf(file.Real))
		prefixes[dir] = append(prefixes[dir], stagedPrefix(name))
	}
	for dir := range prefixes {
		siblings, _ := os.ReadDir(dir)
		for _, sibling := range siblings {
			staged := func(prefix string) bool {
				digits, ok := strings.CutPrefix(sibling.Name(), prefix)
				return ok && len(digits) > 8 && strings.Trim(digits, "0123456789") == ""
			}
			if sibling.Name()[0] == '.' && slices.ContainsFunc(prefixes[dir], staged) {
				_ = os.Remove(dir + sibling.Name())
			}
		}
	}
}

// takeBack puts the old version in the place of each file that was replaced. One that has
// changed since is someone else's doing, and shows as drift.
func (e *enforcer) takeBack(files []intended) error {
	var swaps []*swap
	defer func() { closeAll(swaps) }()
	for _, file := range files {
		dir, name := filepath.Split(pathOf(file.Real))
		folder, err := os.OpenRoot(dir)
		if absent(err) {
			continue
		} else if err != nil {
			return err
		}
		s := &swap{write: write{path: file.Real, Step: file.Reversed()}, name: name, mode: file.Mode, source: e.ledger.Copy}
		if file.Link {
			s.how = asLink
		}
		var found string
		err = s.lookIn(folder, func() (err error) {
			s.seen, _ = folder.Lstat(name)
			found, err = s.present()
			return err
		})
		if (err == nil || absent(err)) && found == file.After {
			swaps = append(swaps, s)
		}
	}
	return replaceAll(swaps)
}

// prepare finds where a write lands and checks that the expected bytes are there.
func (t *txn) prepare(w write) (*swap, error) {
	e := t.e
	if after := t.spool.version(w.After); after != nil && after.Size() > model.MaxDocumentBytes {
		return nil, &model.TooLargeError{What: w.path, Limit: model.MaxDocumentBytes}
	}
	s := &swap{write: w, name: filepath.Base(pathOf(w.path)), mode: cmp.Or(w.newMode, e.sightings[w.path].Mode, usualMode)}
	s.source = t.copyVersion
	var folder *os.Root
	var err error
	if target := pathOf(e.linkToFollow(w)); target != "" {
		s.name = filepath.Base(target)
		folder, err = os.OpenRoot(filepath.Dir(target))
	} else {
		folder, err = e.openFolder(filepath.Dir(pathOf(w.path)))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", w.path, err)
	}
	if err := s.lookIn(folder, s.compare); err != nil {
		s.closeOld()
		return nil, err
	}
	return s, nil
}

// linkToFollow returns the real path of a write that may go through a symlink.
func (e *enforcer) linkToFollow(w write) string {
	if w.how == forAgent || w.how == asLink {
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

package enforcer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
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
	// filesAtOnce bounds the descriptors of a write, which needs three for each file.
	filesAtOnce = 32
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

var errOvertaken = errors.New("another program keeps changing the file\ntry again when it is quiet")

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
	files, err := t.storeIntent()
	if err != nil {
		return err
	}
	intent.Set(batch, nil)
	var first []*swap
	defer func() { closeAll(first) }()
	for start := 0; start < len(t.writes) && err == nil; start += filesAtOnce {
		var swaps []*swap
		if swaps, err = t.replace(start, files); start == 0 {
			first = swaps
		} else {
			closeAll(swaps)
		}
	}
	if err == nil {
		err = syncFolders(files)
	}
	if err == nil {
		err = e.ledger.Commit(batch)
	}
	if err != nil {
		e.unfinished = true
		_ = e.rollBack() // tried again before anything else is written
		return err
	}
	for _, s := range first {
		e.watchDisplaced(s)
	}
	return nil
}

// storeIntent checks that every file is as expected, and then stores the old bytes and the intent.
func (t *txn) storeIntent() ([]intended, error) {
	var begun ledger.Batch
	var files []intended
	for writes := range slices.Chunk(t.writes, filesAtOnce) {
		swaps, err := t.prepareAll(writes)
		closeAll(swaps)
		if err != nil {
			return nil, err
		}
		for _, s := range swaps {
			if before := t.spool.version(s.Before); before != nil {
				begun.KeepFrom(s.Before, before)
			}
			files = append(files, intended{Real: nameOf(s.real()), Mode: s.mode, Link: s.how == asLink, Step: s.Step})
		}
	}
	intent.Set(&begun, files)
	return files, t.e.ledger.Commit(&begun)
}

// replace carries out the next few writes, if they still land where the intent says.
func (t *txn) replace(start int, files []intended) ([]*swap, error) {
	swaps, err := t.prepareAll(t.writes[start:min(start+filesAtOnce, len(t.writes))])
	if err != nil {
		return swaps, err
	}
	for i, s := range swaps {
		if nameOf(s.real()) != files[start+i].Real {
			return swaps, fmt.Errorf("%s: %w", s.path, errOvertaken)
		}
	}
	return swaps, replaceAll(swaps)
}

func (t *txn) prepareAll(writes []write) ([]*swap, error) {
	var swaps []*swap
	for _, w := range writes {
		s, err := t.prepare(w)
		if err != nil {
			return swaps, err
		}
		swaps = append(swaps, s)
	}
	return swaps, nil
}

// syncFolders makes the new names durable, with one sync for each folder.
func syncFolders(files []intended) error {
	for dirs := range slices.Chunk(slices.Sorted(maps.Keys(byFolder(files))), filesAtOnce) {
		if err := together(dirs, syncFolder); err != nil {
			return err
		}
	}
	return nil
}

func syncFolder(dir string) error {
	folder, err := os.Open(dir)
	if absent(err) {
		return nil
	} else if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Sync()
}

func byFolder(files []intended) map[string][]intended {
	folders := map[string][]intended{}
	for _, file := range files {
		dir := filepath.Dir(pathOf(file.Real))
		folders[dir] = append(folders[dir], file)
	}
	return folders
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
	for dir, files := range byFolder(files) {
		if err := e.rollBackFolder(dir, files); err != nil {
			return err
		}
	}
	if len(files) > 0 {
		intent.Set(&batch, nil)
	}
	err = e.ledger.Commit(&batch)
	e.unfinished = err != nil
	return err
}

func (e *enforcer) rollBackFolder(dir string, files []intended) error {
	removeTemporaries(dir, files)
	for _, file := range files {
		if err := e.rollBackFile(file); err != nil {
			return fmt.Errorf("cannot roll back an interrupted write of %s: %w", file.Real, err)
		}
	}
	return syncFolder(dir)
}

// removeTemporaries removes what renameio had staged: a dot, the name and digits.
func removeTemporaries(dir string, files []intended) {
	siblings, _ := os.ReadDir(dir)
	for _, sibling := range siblings {
		staged := func(file intended) bool {
			digits, ok := strings.CutPrefix(sibling.Name(), "."+filepath.Base(pathOf(file.Real)))
			return ok && len(digits) > 8 && strings.Trim(digits, "0123456789") == ""
		}
		if strings.HasPrefix(sibling.Name(), ".") && slices.ContainsFunc(files, staged) {
			_ = os.Remove(filepath.Join(dir, sibling.Name()))
		}
	}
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
	if file.Link {
		s.how = asLink
		s.Before, err = s.target()
	} else {
		var current *os.File
		if current, err = os.OpenFile(dir+name, model.ReadFlags, 0); err == nil {
			s.Before, _, err = hashOpen(current)
			_ = current.Close()
		}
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
	s := &swap{write: w, name: filepath.Base(pathOf(w.path)), mode: cmp.Or(w.newMode, e.sightings[w.path].Mode, usualMode)}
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

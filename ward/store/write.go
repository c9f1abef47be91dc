package store

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/store/disk"
)

// WriteKind says what a write does about a symlink, or something else odd, in its way.
type WriteKind int

// The kinds of write.
const (
	// ForPerson follows the symlink that the committed version had, and refuses a new one.
	ForPerson WriteKind = iota
	// ForAgent follows none.
	ForAgent
	// OverDrift is ForPerson, but replaces a new symlink, since that is the drift.
	OverDrift
	// AlreadyWritten is another program's write, which only needs recording.
	AlreadyWritten
	// AsLink makes or removes a symlink. Its step holds targets in place of hashes.
	AsLink
)

const (
	// UsualMode is the permissions of a new file that is no program.
	UsualMode   fs.FileMode = 0o644
	programMode fs.FileMode = 0o755
)

// Write is one change on disk.
type Write struct {
	Path string
	// Step names versions that the transaction or the ledger has.
	model.Step
	How WriteKind
	// NewMode, if set, is for a file that is not there yet.
	NewMode fs.FileMode
	// Aside, if set, is the name that the file there now is given, unread.
	Aside string
}

// intent lists the files of a write that has begun. The write's own commit
// clears it, so one that is found later was never confirmed, and is rolled back.
const intent ledger.Setting[[]intended] = "intent"

type intended struct {
	// Real is the absolute path that is replaced.
	Real string      `json:"real"`
	Mode fs.FileMode `json:"mode"`
	Link bool        `json:"link,omitempty"`
	// MakesWay marks a removal of the first round, which is taken back last.
	MakesWay bool `json:"makes_way,omitempty"`
	model.Step
}

// writer replaces files so that a crash loses nothing. It is used only under the files lock.
type writer struct {
	disk   disk.Workspace
	ledger *ledger.Ledger
	// sightings is how each committed version was last seen on disk. It is nil until the first look.
	sightings map[string]ledger.Sighting
	displaced []*displaced
	// unfinished is set while a failed write has not been rolled back.
	unfinished bool
}

func (r *writer) loadSightings() error {
	if r.sightings != nil {
		return nil
	}
	sightings, err := r.ledger.Sightings()
	if err == nil {
		r.sightings = sightings
	}
	return err
}

// replaceFiles makes a transaction's writes and confirms it. If it fails, rollBack must follow.
func (r *writer) replaceFiles(t *FileTx) error {
	if len(t.writes) == 0 {
		return t.confirm()
	}
	var swaps []*swap
	defer func() { closeAll(swaps) }()
	var files []intended
	for _, round := range inRounds(t.writes) {
		var begun ledger.Batch
		done := len(swaps)
		for _, w := range round.writes {
			s, err := r.prepare(w, t.spool)
			if err != nil {
				return err
			}
			swaps = append(swaps, s)
			if len(swaps) > manyFiles {
				s.closeOld()
			}
			if before := t.spool.Version(w.Before); before != nil {
				begun.KeepFrom(w.Before, before)
			}
			files = append(files, intended{
				Real: disk.EscapeName(s.real()), Mode: s.mode, Link: w.How == AsLink, Step: w.Step,
				MakesWay: round.makesWay,
			})
		}
		intent.Set(&begun, files)
		if err := r.ledger.Commit(&begun); err != nil {
			return err
		}
		if err := replaceAll(swaps[done:]); err != nil {
			return err
		}
	}
	t.store.reached(Replaced)
	intent.Set(&t.Batch, nil)
	if err := t.confirm(); err != nil {
		return err
	}
	for _, s := range swaps {
		r.watchDisplaced(s)
	}
	return nil
}

// round is writes that do not depend on each other.
type round struct {
	writes   []Write
	makesWay bool
}

// inRounds puts first the removals that make way for a new file: of a file where
// its folder belongs, or of the files in a folder where it belongs itself.
func inRounds(writes []Write) []round {
	newFiles := map[string]bool{}
	neededFolders := map[string]bool{}
	for _, w := range writes {
		if w.Before == "" && w.How != AsLink {
			newFiles[w.Path] = true
			for dir := range disk.UpFrom(filepath.Dir(w.Path)) {
				neededFolders[dir] = true
			}
		}
	}
	first := round{makesWay: true}
	var rest round
	for _, w := range writes {
		inTheWay := neededFolders[w.Path]
		for dir := range disk.UpFrom(filepath.Dir(w.Path)) {
			inTheWay = inTheWay || newFiles[dir]
		}
		if inTheWay && w.After == "" && w.How != AsLink {
			first.writes = append(first.writes, w)
		} else {
			rest.writes = append(rest.writes, w)
		}
	}
	if len(first.writes) == 0 {
		return []round{rest}
	}
	return []round{first, rest}
}

// rollBack undoes a write that a crash or a fault left unconfirmed.
func (r *writer) rollBack() error {
	if !r.unfinished {
		return nil
	}
	files, err := intent.Get(r.ledger)
	if err != nil {
		return err
	}
	removeStaged(files)
	for _, madeWay := range []bool{false, true} {
		others := func(file intended) bool { return file.MakesWay != madeWay }
		if err := r.takeBack(slices.DeleteFunc(slices.Clone(files), others)); err != nil {
			return fmt.Errorf("cannot roll back an interrupted write: %w", err)
		}
	}
	var batch ledger.Batch
	// No event names what was stored for that write, so forget could never reach it.
	unnamed, err := r.ledger.Unnamed()
	if err != nil {
		return err
	}
	if len(unnamed) > 0 {
		batch.LetGo(unnamed...)
	}
	if len(files) > 0 {
		intent.Set(&batch, nil)
	}
	err = r.ledger.Commit(&batch)
	r.unfinished = err != nil
	return err
}

// removeStaged removes the new files that were never published.
func removeStaged(files []intended) {
	prefixes := map[string][]string{}
	for _, file := range files {
		dir, name := filepath.Split(disk.UnescapeName(file.Real))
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
func (r *writer) takeBack(files []intended) error {
	var swaps []*swap
	defer func() { closeAll(swaps) }()
	for _, file := range files {
		dir, name := filepath.Split(disk.UnescapeName(file.Real))
		if file.MakesWay {
			_ = os.MkdirAll(dir, 0o755) // whatever else is there now shows as drift
		}
		folder, err := os.OpenRoot(dir)
		if disk.Absent(err) {
			continue
		} else if err != nil {
			return err
		}
		s := &swap{
			Write: Write{Path: file.Real, Step: file.Reversed()},
			name:  name, mode: file.Mode, source: r.ledger.Copy,
		}
		if file.Link {
			s.How = AsLink
		}
		var found string
		err = s.lookIn(folder, func() (err error) {
			if file.MakesWay {
				removeIfHollow(folder, name)
			}
			s.seen, _ = folder.Lstat(name)
			found, err = s.present()
			return err
		})
		if (err == nil || disk.Absent(err)) && found == file.After {
			swaps = append(swaps, s)
		}
	}
	return replaceAll(swaps)
}

// prepare finds where a write lands and checks that the expected bytes are there.
func (r *writer) prepare(w Write, spool *disk.Spool) (*swap, error) {
	if after := spool.Version(w.After); after != nil && after.Size() > model.MaxDocumentBytes {
		return nil, &model.TooLargeError{What: w.Path, Limit: model.MaxDocumentBytes}
	}
	s := &swap{
		Write: w,
		name:  filepath.Base(disk.UnescapeName(w.Path)),
		mode:  cmp.Or(w.NewMode, r.sightings[w.Path].Mode, UsualMode),
		source: func(to io.Writer, hash string) error {
			if kept := spool.Version(hash); kept != nil {
				_, err := io.Copy(to, kept)
				return err
			}
			return r.ledger.Copy(to, hash)
		},
	}
	var folder *os.Root
	var err error
	if target := disk.UnescapeName(r.linkToFollow(w)); target != "" {
		s.name = filepath.Base(target)
		folder, err = os.OpenRoot(filepath.Dir(target))
	} else {
		folder, err = r.disk.OpenFolder(filepath.Dir(disk.UnescapeName(w.Path)))
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", w.Path, err)
	}
	if err := s.lookIn(folder, s.compare); err != nil {
		s.closeOld()
		return nil, err
	}
	return s, nil
}

// linkToFollow returns the real path of a write that may go through a symlink.
func (r *writer) linkToFollow(w Write) string {
	if w.How == ForAgent || w.How == AsLink {
		return ""
	}
	link := r.sightings[w.Path].Link
	if link != "" && (link == r.disk.LinkOf(w.Path) || link == r.disk.DanglingLinkOf(w.Path)) {
		return link
	}
	dir := filepath.Dir(w.Path)
	folder := r.disk.LinkOf(dir)
	if folder != "" && (w.How == ForPerson && w.Before == "" || r.committedThrough(dir, folder)) {
		return filepath.Join(folder, filepath.Base(w.Path))
	}
	return ""
}

// committedThrough reports whether a committed file was seen in dir while that led to folder.
func (r *writer) committedThrough(dir, folder string) bool {
	for path, seen := range r.sightings {
		if filepath.Dir(path) == dir && seen.Link == filepath.Join(folder, filepath.Base(path)) {
			return true
		}
	}
	return false
}

// removeEmptyFolders tidies up after removed files. A top folder, such as skills, stays.
func (r *writer) removeEmptyFolders(versions []model.Version, p *Policy) {
	folders := map[string]bool{}
	for _, v := range versions {
		for dir := range disk.UpFrom(filepath.Dir(v.Path)) {
			if v.Disk.After == "" && filepath.Dir(dir) != "." && (!filepath.IsAbs(dir) || p.Guards(dir)) {
				folders[dir] = true
			}
		}
	}
	deepestFirst := slices.SortedFunc(maps.Keys(folders), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, dir := range deepestFirst {
		if r.disk.LinkOf(dir) != "" {
			continue
		}
		// Python makes its cache again from the sources, should they come back.
		if left, _ := os.ReadDir(r.disk.Abs(dir)); len(left) == 1 && left[0].Name() == "__pycache__" {
			_ = os.RemoveAll(r.disk.Abs(dir + "/__pycache__"))
		}
		_ = syscall.Rmdir(r.disk.Abs(dir)) // one that holds anything else stays
	}
}

// BehindLink reports whether a file is one of these links, or lies under one.
func BehindLink(links map[string]model.Step, path string) bool {
	for place := range disk.UpFrom(path) {
		if _, found := links[place]; found {
			return true
		}
	}
	return false
}

package store

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"reflect"
	"slices"
	"time"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/store/disk"
	"familiar/ward/wire"
)

// Findings is what the last look at the disk found, beyond the waiting items.
type Findings struct {
	Problems []model.Problem
	// Unloadable are habits files that do not parse and have no committed version to fall back on.
	Unloadable []model.Problem
	// WardDrifted is set while ward.toml differs on disk; WardLost if it is also gone or does not load.
	WardDrifted, WardLost bool
	// Watch lists the folders and files whose changes matter.
	Watch []string
	// drifted has the hashes of drifted files, so that a look need not read them all again.
	drifted map[string]stamped
}

type stamped struct{ stamp, hash string }

// showsAs reports whether a client would see no difference.
func (f Findings) showsAs(other Findings) bool {
	return reflect.DeepEqual(f.Problems, other.Problems) && f.WardDrifted == other.WardDrifted
}

// trustedAge is how old a file must be before an unchanged stamp proves it unchanged.
const trustedAge = 2 * time.Second

// survey is one comparison of the disk with the committed versions.
type survey struct {
	*FileTx
	Findings
	drifts   DriftList
	onDisk   map[string]string
	observed []model.Version
}

// survey finishes what an earlier write left, and then compares the disk with the committed versions.
// The caller holds the files lock.
func (s *Store) survey() error {
	if err := s.regainFooting(); err != nil {
		return err
	}
	if err := s.writer.loadSightings(); err != nil {
		return err
	}
	if err := cmp.Or(s.writer.rollBack(), s.rescue(false), s.outgrow(), s.followLoaded()); err != nil {
		return err
	}
	look := survey{onDisk: map[string]string{}, Findings: Findings{drifted: map[string]stamped{}}}
	_, err := s.runFileTx(look.run)
	if old := s.findings.Swap(new(look.Findings)); !old.showsAs(look.Findings) {
		s.updates.Announce(wire.Update{Overview: true})
	}
	return err
}

func (s *survey) run(t *FileTx) error {
	defer t.store.reached(Surveyed)
	s.FileTx = t
	s.drifts = t.store.options.ListDrift(t)
	if t.store.memoryFile(t.Policy.Committed) != t.Policy.MemoryFile {
		t.setCommitted(t.Policy.Committed)
	}
	for _, path := range s.paths() {
		err := s.examine(path)
		if _, tooLarge := errors.AsType[*model.TooLargeError](err); tooLarge {
			s.oversized(path)
		}
		if err != nil {
			s.Problems = append(s.Problems, ProblemOf(path, err))
		}
	}
	s.recordObserved()
	return s.drifts.Finish(s.onDisk)
}

// paths lists the files to look at, protected ones first.
func (s *survey) paths() []string {
	paths, folders := s.Guarded()
	s.Watch = slices.Concat(folders, s.Policy.Surface.Doorways())
	paths = slices.AppendSeq(paths, maps.Keys(s.Policy.Committed))
	for _, item := range s.Waiting() {
		if item.Kind == model.KindDrift || item.Kind == model.KindProposal {
			paths = append(paths, item.Files...)
		}
	}
	slices.Sort(paths)
	var protected, others []string
	for _, path := range slices.Compact(paths) {
		if s.Policy.Surface.Class(path) == model.Protected {
			protected = append(protected, path)
		} else {
			others = append(others, path)
		}
	}
	// A watch on the file itself also sees a write through a link.
	s.Watch = append(s.Watch, protected...)
	return append(protected, others...)
}

func (s *survey) examine(path string) error {
	committed := s.Policy.Committed[path]
	known := s.Sighting(path)
	info, statErr := os.Stat(s.Disk.Abs(path))
	hash := known.Hash
	relinked := false
	// Earlier releases did not note which link leads to a file.
	unexplained := known.Link != "" && known.Via.Path == ""
	if statErr != nil || known.Stamp != disk.Stamp(info) || hash != committed || unexplained {
		var err error
		if hash, err = s.hashOf(path, info, statErr); err != nil {
			return err
		}
		if hash == committed && hash != "" && info != nil {
			if relinked = known.Hash == committed && s.relinked(path); !relinked {
				s.remember(path, hash, info)
			}
		}
	}
	s.onDisk[path] = hash
	if hash == committed && !relinked || !s.Policy.Guards(path) {
		s.drifts.Drop(path)
		return nil
	}
	if info != nil && stampIsTrusted(info) {
		s.drifted[path] = stamped{disk.Stamp(info), hash}
	}
	return s.differs(path, hash)
}

// hashOf reads a file no more than it must. Anything but a file or a symlink to one counts as a deletion.
func (s *survey) hashOf(path string, info os.FileInfo, statErr error) (string, error) {
	last := s.View.Findings().drifted[path]
	switch {
	case !errors.Is(statErr, os.ErrPermission) && (statErr != nil || !info.Mode().IsRegular()):
		return "", nil
	case statErr == nil && last.stamp == disk.Stamp(info):
		return last.hash, nil
	}
	return s.Disk.HashFile(path)
}

func stampIsTrusted(info os.FileInfo) bool { return time.Since(disk.ChangeTime(info)) > trustedAge }

// remember notes how the committed version sits on disk.
func (s *survey) remember(path, hash string, info os.FileInfo) {
	seen := ledger.Sighting{Hash: hash, Mode: info.Mode().Perm(), Link: s.Disk.LinkOf(path)}
	if seen.Link != "" {
		seen.Via = s.Disk.FirstLink(path)
	}
	if now, _ := os.Stat(s.Disk.Abs(path)); disk.Stamp(now) != disk.Stamp(info) {
		return // it changed while we looked, so the link may not be the committed version's
	}
	if stampIsTrusted(info) {
		seen.Stamp = disk.Stamp(info)
	}
	known := s.Sighting(path)
	s.store.writer.sightings[path] = seen
	if seen.Mode != known.Mode || seen.Link != known.Link || seen.Via != known.Via || seen.Stamp != "" {
		s.Sight(path, seen)
	}
}

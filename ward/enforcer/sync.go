package enforcer

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// findings is what the last look at the disk found, beyond the waiting items.
type findings struct {
	problems []model.Problem
	// unloadable are habits files that do not parse and have no committed version to fall back on.
	unloadable []model.Problem
	// wardDrifted is set while ward.toml differs on disk; wardLost if it is also gone or does not load.
	wardDrifted, wardLost bool
	// watch lists the folders and files whose changes matter.
	watch []string
	// drifted has the hashes of drifted files, so that a look need not read them all again.
	drifted map[string]stamped
}

type stamped struct{ stamp, hash string }

// showsAs reports whether a client would see no difference.
func (f findings) showsAs(other findings) bool {
	return reflect.DeepEqual(f.problems, other.problems) && f.wardDrifted == other.wardDrifted
}

// settled is how old a file must be before an unchanged stamp proves it unchanged.
const settled = 2 * time.Second

// survey is one comparison of the disk with the committed versions.
type survey struct {
	*txn
	findings
	drifts   *driftList
	onDisk   map[string]string
	observed []model.Version
}

// sync compares the disk with the committed versions, and brings drift items
// and stale marks up to date. The caller holds mu.
func (e *enforcer) sync() error {
	if err := e.regainFooting(); err != nil {
		return err
	}
	if err := cmp.Or(e.rollBack(), e.rescue(false), e.outgrow()); err != nil {
		return err
	}
	s := survey{txn: e.begin(), drifts: newDriftList(e.waiting()), onDisk: map[string]string{}}
	s.drifted = map[string]stamped{}
	if e.findMemoryFile(s.policy.committed) != s.policy.memoryFile {
		s.commitTo(s.policy.committed)
	}
	for _, path := range s.paths() {
		err := s.examine(path)
		if _, tooLarge := errors.AsType[*model.TooLargeError](err); tooLarge {
			s.oversized(path)
		}
		if err != nil {
			s.problems = append(s.problems, problemOf(path, err))
		}
	}
	s.recordObserved()
	s.markStale()
	s.err = cmp.Or(s.listDrift(), s.err)
	err := s.commit()
	if old := e.findings.Swap(&s.findings); !old.showsAs(s.findings) {
		e.updates.announce(wire.Update{Overview: true})
	}
	return err
}

// paths lists the files to look at, protected ones first.
func (s *survey) paths() []string {
	paths, folders := s.e.guarded(s.policy.surface)
	s.watch = folders
	paths = slices.AppendSeq(paths, maps.Keys(s.policy.committed))
	for _, item := range s.e.waiting() {
		if item.Kind == model.KindDrift || item.Kind == model.KindProposal {
			paths = append(paths, item.Files...)
		}
	}
	slices.Sort(paths)
	var protected, others []string
	for _, path := range slices.Compact(paths) {
		if s.policy.surface.Class(path) == model.Protected {
			protected = append(protected, path)
		} else {
			others = append(others, path)
		}
	}
	// A watch on the file itself also sees a write through a link.
	s.watch = append(s.watch, protected...)
	return append(protected, others...)
}

func (s *survey) examine(path string) error {
	committed := s.policy.committed[path]
	known := s.e.sightings[path]
	info, statErr := os.Stat(s.e.abs(path))
	hash := known.Hash
	relinked := false
	// Earlier releases did not note which link leads to a file.
	unexplained := known.Link != "" && known.Via.Path == ""
	if statErr != nil || known.Stamp != stamp(info) || hash != committed || unexplained {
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
	if hash == committed && !relinked || !s.policy.guards(path) {
		s.drifts.drop(path)
		return nil
	}
	if info != nil && isSettled(info) {
		s.drifted[path] = stamped{stamp(info), hash}
	}
	return s.differs(path, hash)
}

// hashOf reads a file no more than it must. Anything but a file or a symlink to one counts as a deletion.
func (s *survey) hashOf(path string, info os.FileInfo, statErr error) (string, error) {
	last := s.e.findings.Load().drifted[path]
	switch {
	case !errors.Is(statErr, os.ErrPermission) && (statErr != nil || !info.Mode().IsRegular()):
		return "", nil
	case statErr == nil && last.stamp == stamp(info):
		return last.hash, nil
	}
	return s.e.hashFile(path)
}

func isSettled(info os.FileInfo) bool { return time.Since(changeTime(info)) > settled }

// remember notes how the committed version sits on disk.
func (s *survey) remember(path, hash string, info os.FileInfo) {
	seen := ledger.Sighting{Hash: hash, Mode: info.Mode().Perm(), Link: s.e.linkOf(path)}
	if seen.Link != "" {
		seen.Via = s.e.firstLink(path)
	}
	if now, _ := os.Stat(s.e.abs(path)); stamp(now) != stamp(info) {
		return // it changed while we looked, so the link may not be the committed version's
	}
	if isSettled(info) {
		seen.Stamp = stamp(info)
	}
	known := s.e.sightings[path]
	s.e.sightings[path] = seen
	if seen.Mode != known.Mode || seen.Link != known.Link || seen.Via != known.Via || seen.Stamp != "" {
		s.Sight(path, seen)
	}
}

// markStale marks the proposals whose targets have changed, and stops their windows.
func (s *survey) markStale() {
	for _, item := range s.e.waiting() {
		if item.Kind != model.KindProposal {
			continue
		}
		stale := slices.ContainsFunc(item.Versions, func(v model.Version) bool { return s.onDisk[v.Path] != v.Offered.Before })
		if stale != item.Stale {
			item.Stale = stale
			s.openWindow(&item)
			s.put(item)
		}
	}
}

func problemOf(file string, err error) model.Problem {
	message, fix, _ := strings.Cut(err.Error(), "\n")
	return model.Problem{File: redact.Mask(file), Field: "file", Message: message, Fix: fix}
}

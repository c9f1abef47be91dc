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
}

// settled is how old a file must be before an unchanged stamp proves it unchanged.
const settled = 2 * time.Second

// survey is one comparison of the disk with the committed versions.
type survey struct {
	*txn
	findings
	drifts   map[string]ledger.Item
	onDisk   map[string]string
	observed []revision
}

// sync compares the disk with the committed versions, and brings drift items
// and stale marks up to date. The caller holds mu.
func (e *enforcer) sync() error {
	if err := e.lock.follow(e.Paths.Workspace); err != nil {
		return err
	}
	if err := cmp.Or(e.rollBack(), e.rescue(false)); err != nil {
		return err
	}
	s := survey{txn: e.begin(), drifts: map[string]ledger.Item{}, onDisk: map[string]string{}}
	if e.findMemoryFile(s.policy.committed) != s.policy.memoryFile {
		s.commitTo(s.policy.committed)
	}
	for _, path := range s.paths() {
		if err := s.examine(path); err != nil {
			s.problems = append(s.problems, problemOf(path, err))
		}
	}
	s.recordObserved()
	s.markStale()
	err := s.commit()
	if old := e.findings.Swap(&s.findings); !reflect.DeepEqual(*old, s.findings) {
		e.updates.announce(wire.Update{Overview: true})
	}
	return err
}

// paths lists the files to look at, protected ones first, in case the waiting list fills.
func (s *survey) paths() []string {
	paths, folders := s.e.guarded(s.policy.surface)
	s.watch = folders
	paths = slices.AppendSeq(paths, maps.Keys(s.policy.committed))
	for _, item := range s.e.waiting() {
		switch item.Kind {
		case model.KindDrift:
			s.drifts[item.Versions[0].Path] = item
			paths = append(paths, item.Versions[0].Path)
		case model.KindProposal:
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
	committed, known := s.policy.committed[path], s.e.sightings[path]
	info, statErr := os.Stat(s.e.abs(path))
	var content []byte
	hash, relinked := known.Hash, false
	if statErr != nil || known.Stamp != stamp(info) || hash != committed {
		var err error
		// Anything but a file or a symlink to one counts as a deletion.
		if statErr == nil && info.Mode().IsRegular() || errors.Is(statErr, os.ErrPermission) {
			if content, err = s.e.read(path); err != nil {
				return err
			}
		}
		if hash = ledger.Hash(content); hash == committed && hash != "" && info != nil {
			if relinked = known.Hash == committed && s.relinked(path); !relinked {
				s.remember(path, hash, info)
			}
		}
	}
	s.onDisk[path] = hash
	if hash == committed && !relinked || !s.policy.guards(path) {
		s.closeDrift(path)
		return nil
	}
	return s.differs(path, hash, content)
}

// remember notes how the committed version sits on disk.
func (s *survey) remember(path, hash string, info os.FileInfo) {
	seen := ledger.Sighting{Hash: hash, Mode: info.Mode().Perm(), Link: s.e.linkOf(path)}
	if now, _ := os.Stat(s.e.abs(path)); stamp(now) != stamp(info) {
		return // it changed while we looked, so the link may not be the committed version's
	}
	if time.Since(changeTime(info)) > settled {
		seen.Stamp = stamp(info)
	}
	known := s.e.sightings[path]
	s.e.sightings[path] = seen
	if seen.Mode != known.Mode || seen.Link != known.Link || seen.Stamp != "" {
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
	return model.Problem{File: model.MaskSecrets(file), Field: "file", Message: message, Fix: fix}
}

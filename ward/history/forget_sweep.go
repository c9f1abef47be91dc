package history

import (
	"maps"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// fileVersion is a stored version of one file.
type fileVersion struct{ path, hash string }

func versionsOf(e model.Event) []fileVersion {
	var all []fileVersion
	for _, v := range e.Versions {
		for _, hash := range ledger.Hashes(model.Event{Versions: []model.Version{v}}) {
			if hash != "" {
				all = append(all, fileVersion{v.Path, hash})
			}
		}
	}
	if e.EntryHash != "" && len(e.Versions) > 0 {
		all = append(all, fileVersion{e.Versions[0].Path, e.EntryHash})
	}
	return all
}

// sweep goes through every event for a forgetting, and plans what each stored version loses.
type sweep struct {
	*forgetting
	others []wire.Holder
	found  map[fileVersion]holding
	// shared has the versions that some file, item or unforgotten event has. They lose only the event's text.
	shared map[string]bool
	// sharedLines has their lines, for each of the event's files.
	sharedLines map[string]lineSet
	// orphans are the versions of the forgotten events.
	orphans []fileVersion
	// labels is the text that goes, as a label would quote it.
	labels string
}

func (f *forgetting) sweep() ([]wire.Holder, error) {
	s := sweep{
		forgetting: f, others: []wire.Holder{}, found: map[fileVersion]holding{}, shared: maps.Clone(f.inUse),
		sharedLines: map[string]lineSet{}, orphans: versionsOf(model.Event{Versions: f.versions}),
	}
	var labels strings.Builder
	for path, lines := range f.text.lines {
		s.sharedLines[path] = maps.Clone(f.present[path])
		for line, goes := range lines {
			if goes {
				labels.WriteString(redact.Mask(line) + "\n")
			}
		}
	}
	s.labels = labels.String()
	if err := f.Ledger.Walk(ledger.Filter{OldestFirst: true}, s.visit); err != nil {
		return nil, err
	}
	return s.others, s.eraseOrphans()
}

func (s *sweep) visit(entry ledger.Entry) error {
	versions := versionsOf(entry.Event)
	if entry.Forgotten || s.events[entry.ID] {
		s.orphans = append(s.orphans, versions...)
		return nil
	}
	inFile := map[string]holding{}
	unlabel := slices.ContainsFunc(entry.Details.Sources, func(source model.Citation) bool {
		return s.text.holdsSecret(source.Text)
	})
	for _, v := range versions {
		s.shared[v.hash] = true
		found, err := s.examine(v)
		if err != nil {
			return err
		}
		inFile[v.path] = inFile[v.path].combine(found, func(a, b int) int { return max(a, b) })
		unlabel = unlabel || v.hash == entry.EntryHash && found.erased.Lines > 0
	}
	var total holding
	for _, found := range inFile {
		total = total.combine(found, func(a, b int) int { return a + b })
	}
	label := strings.TrimSuffix(entry.Label, "…")
	quotes := entry.Item == "" && label != "" && total.erased.Lines > 0 && strings.Contains(s.labels, label)
	if unlabel || quotes || s.text.holdsSecret(label) {
		s.Unlabel(entry.ID)
	}
	if total != (holding{}) {
		s.others = append(s.others, wire.Holder{
			Event: entry.ID, Summary: entry.Summary, Erased: total.erased, Kept: total.kept,
		})
	}
	return nil
}

// concerns reports whether the text could be in a version.
func (s *sweep) concerns(v fileVersion) bool {
	_, sameBinary := s.text.binaries[v.hash]
	return sameBinary || s.text.lines[v.path] != nil || len(s.text.secrets) > 0
}

// examine counts the event's text in another event's version, and erases what goes.
func (s *sweep) examine(v fileVersion) (holding, error) {
	found, done := s.found[v]
	if done || !s.concerns(v) {
		return found, nil
	}
	version, err := s.StoredVersion(v.path, v.hash)
	if err != nil {
		return found, err
	}
	s.shared[version.Hash] = true
	if goes, held := s.text.binaries[version.Hash]; held {
		found.amount(goes).Binaries++
	}
	sharedLines := s.sharedLines[v.path]
	for key := range lineKeys(version.Text) {
		if sharedLines != nil {
			sharedLines[strings.Clone(key)] = true
		}
		held, goes := s.text.has(v.path, key)
		if !held {
			continue
		}
		present, err := s.presentLines(v.path)
		if err != nil {
			return found, err
		}
		if present[key] {
			s.inFiles[v.path] = true
		} else {
			found.amount(goes).Lines++
		}
	}
	switch {
	case s.inUse[version.Hash] && found != holding{}:
		s.inFiles[v.path] = true
		found = holding{}
	case found.erased.Binaries > 0:
		s.Erase(version.Hash, s.entry)
	case found.erased.Lines > 0:
		s.scrub(version.Hash, func(key string) bool { return s.goes(v.path, key) })
	}
	s.found[v] = found
	return found, nil
}

func (f *forgetting) goes(path, key string) bool {
	_, goes := f.text.has(path, key)
	return goes && !f.present[path][key]
}

func (s *sweep) scrub(hash string, doomed func(key string) bool) {
	s.Scrub(hash, func(content []byte) []byte { return withoutLines(content, doomed) }, s.entry)
}

// eraseOrphans empties the versions that only forgotten events have. The lines that
// are in the ledger anyway stay, so that a later forget can still follow them.
func (s *sweep) eraseOrphans() error {
	done := map[fileVersion]bool{}
	for _, v := range s.orphans {
		if done[v] || !s.concerns(v) {
			continue
		}
		done[v] = true
		version, err := s.StoredVersion(v.path, v.hash)
		if err != nil {
			return err
		}
		sharedLines := s.sharedLines[v.path]
		switch {
		case version.Hash == "":
		case s.shared[version.Hash] || sharedLines == nil:
			if _, err := s.examine(v); err != nil {
				return err
			}
		case version.Binary:
			s.Erase(version.Hash, s.entry)
		default:
			s.scrub(version.Hash, func(key string) bool { return !sharedLines[key] || s.goes(v.path, key) })
		}
	}
	return nil
}

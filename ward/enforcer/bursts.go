package enforcer

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"familiar/model"
	"familiar/ward/ledger"
)

const (
	// burstGap is the longest pause between the changes of one pull, checkout or installer.
	burstGap = time.Second
	// mostAlerts is how many of its files' alerts an item shows.
	mostAlerts = 5
)

// drifted is a file that is not as committed.
type drifted struct {
	path   string
	step   model.Step
	alerts []string
	// at is when it changed, by the file system's clock.
	at time.Time
	// alone means that it never shares an item.
	alone bool
	// link is where a protected file newly leads.
	link      string
	oversized bool
}

// burst is a drift item while a look brings it up to date.
type burst struct {
	ledger.Item
	files map[string]model.Step
	// noticed are the files that are new to it, or have changed again.
	noticed []model.Version
	revised bool
}

// driftList sorts drifted files into items, so that what arrives together is one.
type driftList struct {
	bursts []*burst
	byFile map[string]*burst
	fresh  []drifted
}

func newDriftList(waiting []ledger.Item) *driftList {
	l := &driftList{byFile: map[string]*burst{}}
	for _, item := range waiting {
		if item.Kind == model.KindDrift {
			b := l.open(item)
			for _, v := range item.Versions {
				b.files[v.Path] = v.Offered
				l.byFile[v.Path] = b
			}
		}
	}
	return l
}

func (l *driftList) open(item ledger.Item) *burst {
	b := &burst{Item: item, files: map[string]model.Step{}}
	b.FileAlerts = map[string][]string{}
	maps.Copy(b.FileAlerts, item.FileAlerts)
	l.bursts = append(l.bursts, b)
	return b
}

// lists reports whether an item already has the file just as it is.
func (l *driftList) lists(file drifted) bool {
	b := l.byFile[file.path]
	return b != nil && b.files[file.path] == file.step && b.Link == file.link && b.Oversized == file.oversized &&
		(!file.alone || len(b.files) == 1)
}

func (l *driftList) note(file drifted) {
	b := l.byFile[file.path]
	if b != nil && (!file.alone || len(b.files) == 1) {
		b.take(file)
		return
	}
	l.drop(file.path)
	l.fresh = append(l.fresh, file)
}

func (l *driftList) drop(path string) {
	if b := l.byFile[path]; b != nil {
		delete(b.files, path)
		delete(l.byFile, path)
		b.revised = true
	}
}

func (b *burst) take(file drifted) {
	b.files[file.path] = file.step
	b.noticed = append(b.noticed, model.Version{Path: file.path, Offered: file.step})
	b.revised = true
	b.Link = file.link
	b.Oversized = file.oversized
	delete(b.FileAlerts, file.path)
	if len(file.alerts) > 0 {
		b.FileAlerts[file.path] = file.alerts
	}
}

// gather gives each newly drifted file an item: that of its skill, or that of the files that changed
// with it. The file system's times tell, so it is the same whether or not an enforcer was watching.
func (s *survey) gather() {
	l := s.drifts
	if len(l.fresh) == 0 {
		return
	}
	var shared []*burst
	bySkill := map[string]*burst{}
	for _, b := range l.bursts {
		if b.Oversized || len(b.files) == 0 || s.policy.surface.Class(b.Files[0]) == model.Protected {
			continue
		}
		shared = append(shared, b)
		for path := range b.files {
			bySkill[skillOf(path)] = b
		}
	}
	slices.SortStableFunc(l.fresh, func(a, b drifted) int { return a.at.Compare(b.at) })
	for _, file := range l.fresh {
		if file.alone {
			l.open(s.unlisted(model.KindDrift, "")).take(file)
			continue
		}
		b := cmp.Or(bySkill[skillOf(file.path)], arrivedWith(shared, file.at))
		if b == nil {
			b = l.open(s.unlisted(model.KindDrift, ""))
			shared = append(shared, b)
		}
		bySkill[skillOf(file.path)] = b
		if file.at.After(b.Arrived) {
			b.Arrived = file.at
		}
		b.take(file)
	}
}

// arrivedWith returns the burst that a change at this time continues. With no room for another, the last takes it.
func arrivedWith(bursts []*burst, at time.Time) *burst {
	for _, b := range slices.Backward(bursts) {
		if at.Sub(b.Arrived).Abs() <= burstGap || len(bursts) >= model.MaxWaiting {
			return b
		}
	}
	return nil
}

// skillOf returns the folder that is installed as a whole, such as skills/weather, or else the file itself.
func skillOf(path string) string {
	names := strings.Split(path, "/")
	depth := max(slices.Index(names, "skills"), 0) + 2
	return strings.Join(names[:min(depth, len(names))], "/")
}

// changedAt returns when a file last changed. A deletion shows in the nearest folder that is left.
func (e *enforcer) changedAt(path string) time.Time {
	for ; ; path = filepath.Dir(path) {
		info, err := os.Lstat(e.abs(path))
		if err == nil {
			return changeTime(info).UTC()
		}
		if path == "." {
			return time.Now().UTC()
		}
	}
}

// listDrift stores the items that this look has changed.
func (s *survey) listDrift() error {
	s.gather()
	for _, b := range s.drifts.bursts {
		switch {
		case !b.revised:
		case len(b.files) == 0:
			s.end(b.Item, model.Closed, "")
		default:
			if err := s.listBurst(b); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *survey) listBurst(b *burst) error {
	var versions []model.Version
	for path, offered := range b.files {
		versions = append(versions, model.Version{Path: path, Offered: offered})
	}
	item := withFiles(b.Item, versions)
	if item.Revision == 0 {
		if err := s.noteReturn(&item); err != nil {
			return err
		}
	}
	item.Revision++
	s.put(item)
	if len(b.noticed) > 0 {
		entry := itemEntry(item, model.ProposalSubmitted, "noticed")
		slices.SortFunc(b.noticed, shallowFirst)
		entry.Summary = "Noticed " + driftTitle(b.noticed, item.Oversized)
		entry.Label = ""
		entry.Files = pathsOf(b.noticed)
		if item.Oversized {
			b.noticed = nil // no version of it can be kept
		}
		s.recordVersions(entry, alreadyWritten, b.noticed...)
	}
	return nil
}

// noteReturn warns of a new item whose first file the person restored the last time.
func (s *survey) noteReturn(item *ledger.Item) error {
	first := item.Versions[0]
	item.Key = "drift:" + first.Path
	last, _, err := s.e.ledger.LastItem(item.Key)
	if last.State != model.Vetoed {
		return err
	}
	item.Repeats = last.Repeats + 1
	alert := first.Path + " changed again after you restored it."
	if slices.ContainsFunc(last.Versions, func(v model.Version) bool {
		return v.Path == first.Path && v.Offered.After == first.Offered.After
	}) {
		alert = "This very change came back after you restored " + first.Path + ". Something keeps making it."
	}
	item.FileAlerts[first.Path] = append(item.FileAlerts[first.Path], alert)
	*item = withFiles(*item, item.Versions)
	return nil
}

// withFiles returns a drift item with these files, and the words that go with them.
func withFiles(item ledger.Item, versions []model.Version) ledger.Item {
	slices.SortFunc(versions, shallowFirst)
	item.Versions = versions
	item.Files = pathsOf(versions)
	item.Title = driftTitle(versions, item.Oversized)
	item.Why = fmt.Sprintf("%d files changed together behind the enforcer. Their committed versions "+
		"stay in force until you keep these, whole or file by file.", len(versions))
	if len(versions) == 1 {
		item.Why = item.Files[0] + " was " + verbOf(versions[0].Offered, item.Oversized) +
			" behind the enforcer. The committed version stays in force until you keep this one."
	}
	item.Alerts = nil
	for _, path := range item.Files {
		item.Alerts = append(item.Alerts, item.FileAlerts[path]...)
	}
	if more := len(item.Alerts) - mostAlerts; more > 0 && len(versions) > 1 {
		item.Alerts = append(item.Alerts[:mostAlerts], "There are "+count(more+mostAlerts, "alert", "alerts")+" in all.")
	}
	return item
}

// shallowFirst orders files so that AGENTS.md or a SKILL.md is never buried under a skill's libraries.
func shallowFirst(a, b model.Version) int {
	return cmp.Or(strings.Count(a.Path, "/")-strings.Count(b.Path, "/"), strings.Compare(a.Path, b.Path))
}

func driftTitle(versions []model.Version, oversized bool) string {
	verb := verbOf(versions[0].Offered, oversized)
	if len(versions) == 1 {
		return versions[0].Path + " " + verb + " outside"
	}
	var places []string
	named := map[string]bool{}
	for _, v := range versions {
		if verbOf(v.Offered, false) != verb {
			verb = "changed"
		}
		if place := skillOf(v.Path); !named[place] {
			named[place] = true
			places = append(places, place)
		}
	}
	return fmt.Sprintf("%d files %s outside: %s", len(versions), verb, listFiles(places))
}

func verbOf(s model.Step, oversized bool) string {
	switch {
	case oversized:
		return "made too large"
	case s.Before == "":
		return "created"
	case s.After == "":
		return "deleted"
	}
	return "changed"
}

func pathsOf(versions []model.Version) []string {
	paths := make([]string, len(versions))
	for i, v := range versions {
		paths[i] = v.Path
	}
	return paths
}

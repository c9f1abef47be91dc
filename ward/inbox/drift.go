package inbox

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/store"
)

const (
	// burstGap is the longest pause between the changes of one pull, checkout or installer.
	burstGap = time.Second
	// mostAlerts is how many of its files' alerts an item shows.
	mostAlerts = 5
)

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
	t *store.FileTx
	// before is what waited when the look began.
	before []ledger.Item
	bursts []*burst
	byFile map[string]*burst
	fresh  []store.Drifted
}

// ListDrift starts the list that one look at the disk brings up to date.
func ListDrift(t *store.FileTx) store.DriftList {
	l := &driftList{t: t, before: t.Waiting(), byFile: map[string]*burst{}}
	for _, item := range l.before {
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

// driftedFiles returns the files that wait as drift.
func driftedFiles(view store.View) map[string]bool {
	files := map[string]bool{}
	for _, item := range view.Waiting() {
		if item.Kind == model.KindDrift {
			for _, v := range item.Versions {
				files[v.Path] = true
			}
		}
	}
	return files
}

func (l *driftList) open(item ledger.Item) *burst {
	b := &burst{Item: item, files: map[string]model.Step{}}
	b.FileAlerts = map[string][]string{}
	maps.Copy(b.FileAlerts, item.FileAlerts)
	l.bursts = append(l.bursts, b)
	return b
}

// Lists reports whether an item already has the file just as it is.
func (l *driftList) Lists(file store.Drifted) bool {
	b := l.byFile[file.Path]
	return b != nil && b.files[file.Path] == file.Step && b.Link == file.Link &&
		b.Oversized == file.Oversized && (!file.Alone || len(b.files) == 1)
}

func (l *driftList) Note(file store.Drifted) {
	b := l.byFile[file.Path]
	if b != nil && (!file.Alone || len(b.files) == 1) {
		b.take(file)
		return
	}
	l.Drop(file.Path)
	l.fresh = append(l.fresh, file)
}

func (l *driftList) Drop(path string) {
	if b := l.byFile[path]; b != nil {
		delete(b.files, path)
		delete(l.byFile, path)
		b.revised = true
	}
}

func (b *burst) take(file store.Drifted) {
	b.files[file.Path] = file.Step
	b.noticed = append(b.noticed, model.Version{Path: file.Path, Offered: file.Step})
	b.revised = true
	b.Link = file.Link
	b.Oversized = file.Oversized
	delete(b.FileAlerts, file.Path)
	if len(file.Alerts) > 0 {
		b.FileAlerts[file.Path] = file.Alerts
	}
}

// gather gives each newly drifted file an item: that of its skill, or that of the files that changed
// with it. The file system's times tell, so it is the same whether or not an enforcer was watching.
func (l *driftList) gather() {
	if len(l.fresh) == 0 {
		return
	}
	var shared []*burst
	bySkill := map[string]*burst{}
	for _, b := range l.bursts {
		if b.Oversized || len(b.files) == 0 || l.t.Policy.Surface.Class(b.Files[0]) == model.Protected {
			continue
		}
		shared = append(shared, b)
		for path := range b.files {
			bySkill[skillOf(path)] = b
		}
	}
	slices.SortStableFunc(l.fresh, func(a, b store.Drifted) int { return a.At.Compare(b.At) })
	for _, file := range l.fresh {
		if file.Alone {
			l.open(newItem(l.t.Tx, model.KindDrift, "")).take(file)
			continue
		}
		b := cmp.Or(bySkill[skillOf(file.Path)], arrivedWith(shared, file.At))
		if b == nil {
			b = l.open(newItem(l.t.Tx, model.KindDrift, ""))
			shared = append(shared, b)
		}
		bySkill[skillOf(file.Path)] = b
		if file.At.After(b.Arrived) {
			b.Arrived = file.At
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

// Finish stores the items that this look has changed.
func (l *driftList) Finish(onDisk map[string]string) error {
	l.t.AtCommit(func() error {
		l.markStaleProposals(onDisk)
		return nil
	})
	l.gather()
	for _, b := range l.bursts {
		switch {
		case !b.revised:
		case len(b.files) == 0:
			end(l.t.Tx, b.Item, moveClose, "")
		default:
			if err := l.listBurst(b); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *driftList) listBurst(b *burst) error {
	var versions []model.Version
	for path, offered := range b.files {
		versions = append(versions, model.Version{Path: path, Offered: offered})
	}
	item := withFiles(b.Item, versions)
	if phaseOf(item) == unfiled {
		list(l.t.Tx, &item)
		if err := l.noteReturn(&item); err != nil {
			return err
		}
	}
	item.Revision++
	l.t.Put(item)
	if len(b.noticed) > 0 {
		entry := itemEvent(item, model.ProposalSubmitted, model.DecisionNoticed)
		slices.SortFunc(b.noticed, shallowFirst)
		entry.Summary = "Noticed " + driftTitle(b.noticed, item.Oversized)
		entry.Label = ""
		entry.Files = pathsOf(b.noticed)
		if item.Oversized {
			b.noticed = nil // no version of it can be kept
		}
		l.t.Record(entry, b.noticed...)
	}
	return nil
}

// noteReturn warns of a new item whose first file the person restored the last time.
func (l *driftList) noteReturn(item *ledger.Item) error {
	first := item.Versions[0]
	item.Key = "drift:" + first.Path
	last, _, err := l.t.Ledger.LastItem(item.Key)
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

// markStaleProposals marks the proposals whose files have changed, and stops their windows.
// One that was filed or revised during the look is left for the next, as its files may be newer.
func (l *driftList) markStaleProposals(onDisk map[string]string) {
	seen := map[string]int{}
	for _, item := range l.before {
		seen[item.ID] = item.Revision
	}
	for _, item := range l.t.Waiting() {
		if item.Kind != model.KindProposal || seen[item.ID] != item.Revision {
			continue
		}
		isStale := slices.ContainsFunc(item.Versions, func(v model.Version) bool {
			return onDisk[v.Path] != v.Offered.Before
		})
		if isStale != item.Stale {
			markStale(l.t.Tx, &item, isStale)
			l.t.Put(item)
		}
	}
}

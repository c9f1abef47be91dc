package history

import (
	"errors"
	"maps"
	"slices"

	"familiar/memory/recall"
	"familiar/model"
	"familiar/model/redact"
	"familiar/model/words"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// errDryRun keeps a plan from being committed.
var errDryRun = errors.New("a dry run")

// Forget erases the content that only an event holds, and follows its text into the other events
// as far as asked.
func (h History) Forget(p wire.ForgetParams) (wire.Forgetting, error) {
	p.Everywhere = p.Everywhere || p.Matching != ""
	var result wire.Forgetting
	var f *forgetting
	receipt, err := h.Store.UpdateWithReceipt(func(t *store.FileTx) (_ wire.Receipt, err error) {
		f = newForgetting(t, p)
		result, err = f.plan()
		if err == nil && p.DryRun {
			err = errDryRun
		}
		return result.Receipt, err
	})
	if errors.Is(err, errDryRun) {
		return result, nil
	}
	if err == nil {
		err = errors.Join(saveDrafts(f.drafts), h.Store.Shred(), recall.Purge(h.Store.View().Paths),
			h.Keeper.Scrub(f.withoutText))
	}
	result.Receipt = receipt
	return result, err
}

// forgetting is one forget, as it is worked out.
type forgetting struct {
	*store.FileTx
	wire.ForgetParams
	masker redact.Masker
	target ledger.Entry
	// entry is the forget event.
	entry *ledger.Entry
	// events are the target and those of its item that are forgotten with it; versions is what they changed.
	events   map[string]bool
	versions []model.Version
	text     eventText
	// inUse has the versions that are committed or waiting, which always stay whole.
	inUse map[string]bool
	// present caches their lines for each file.
	present map[string]lineSet
	// inFiles has the files whose present versions hold some of the text.
	inFiles map[string]bool
	drafts  []scrubbedDraft
}

func newForgetting(t *store.FileTx, p wire.ForgetParams) *forgetting {
	f := &forgetting{
		FileTx: t, ForgetParams: p, masker: t.Secrets.Current(),
		events: map[string]bool{}, inUse: map[string]bool{},
		present: map[string]lineSet{}, inFiles: map[string]bool{},
		text: eventText{lines: map[string]map[string]bool{}, binaries: map[string]bool{}},
	}
	for _, hash := range t.Policy.Committed {
		f.inUse[hash] = true
	}
	for _, hash := range waitingVersions(t.View) {
		f.inUse[hash] = true
	}
	t.AtCommit(f.checkNothingNewWaits)
	return f
}

func waitingVersions(view store.View) []string {
	var hashes []string
	for _, item := range view.Waiting() {
		for _, v := range versionsOf(model.Event{Versions: item.Versions}) {
			hashes = append(hashes, v.hash)
		}
	}
	return hashes
}

// checkNothingNewWaits starts over if the agent has filed a version meanwhile, which must stay whole.
func (f *forgetting) checkNothingNewWaits() error {
	if slices.ContainsFunc(waitingVersions(f.View), func(hash string) bool { return !f.inUse[hash] }) {
		return store.ErrOvertaken
	}
	return nil
}

func (f *forgetting) plan() (result wire.Forgetting, err error) {
	if f.target, err = findEvent(f.View, f.ID); err != nil {
		return result, err
	}
	f.entry = &ledger.Entry{Event: model.Event{
		Type: model.PrincipalWrite, Kind: model.KindForget, Forgets: f.target.ID, Files: f.target.Files,
		Summary: "Erased the stored content of " + f.target.ID,
	}}
	f.RecordByPerson(f.entry)
	store.LastInjection.Set(&f.Batch, wire.Injection{})
	digest, err := store.Get(f.View, store.DigestState)
	if err != nil {
		return result, err
	}
	store.DigestState.Set(&f.Batch, digest.WithoutWords())
	f.include(f.target)
	if result.Also, err = f.includeItem(); err != nil {
		return result, err
	}
	if err := f.readTexts(); err != nil {
		return result, err
	}
	if result.Others, err = f.sweep(); err != nil {
		return result, err
	}
	if f.drafts, err = f.sweepDrafts(); err != nil {
		return result, err
	}
	result.Drafts = []string{}
	for _, draft := range f.drafts {
		result.Drafts = append(result.Drafts, string(draft.copy))
	}
	result.Summary = f.target.Summary
	result.Text = f.text.sample()
	result.Lines = len(f.text.shown)
	result.InFiles = append([]string{}, slices.Sorted(maps.Keys(f.inFiles))...)
	f.summarize(&result)
	return result, nil
}

// withoutText returns a copy of a log or a topic file, less the text that goes from any file.
func (f *forgetting) withoutText(content []byte) []byte {
	return withoutLines(content, func(key string) bool {
		for path := range f.text.lines {
			if f.goes(path, key) {
				return true
			}
		}
		return false
	})
}

// include forgets an event's words, and notes its versions.
func (f *forgetting) include(entry ledger.Entry) {
	f.Forget(entry.ID)
	f.events[entry.ID] = true
	for _, v := range entry.Versions {
		if entry.Kind == model.KindDrift && !v.Committed.Changed() {
			// Restoring drift is about the change that it took back.
			v.Disk = model.Step{Before: v.Disk.After, After: v.Disk.Before}
		}
		f.versions = append(f.versions, v)
	}
}

// includeItem forgets the target's item once it is decided, and returns its other events that go with it.
// Where files were decided one by one, the events about other files stay.
func (f *forgetting) includeItem() ([]string, error) {
	also := []string{}
	item, found, err := f.Ledger.Item(f.target.Item)
	if found && !item.Live() {
		item, found, err = f.Item(item.ID) // one that still waits is left free for the agent to revise
	}
	if !found || item.Live() {
		return also, err
	}
	named := map[string]bool{}
	for _, file := range f.target.Files {
		named[file] = true
	}
	covered := func(files []string) bool {
		return item.Kind != model.KindDrift ||
			!slices.ContainsFunc(files, func(file string) bool { return !named[file] })
	}
	if covered(item.Files) {
		item.Title = "Forgotten"
		item.Why = ""
		item.Call = ""
		item.Evidence = nil
		item.Hold = nil
		f.Batch.Put(item) // not Tx.Put, which would make it a recent decision
		f.versions = append(f.versions, item.Versions...)
	}
	filter := ledger.Filter{Kind: string(item.Kind), OldestFirst: true}
	err = f.Ledger.Walk(filter, func(other ledger.Entry) error {
		if other.Item == item.ID && other.ID != f.target.ID && covered(other.Files) {
			f.include(other)
			if !other.Forgotten {
				also = append(also, other.ID)
			}
		}
		return nil
	})
	return also, err
}

func (f *forgetting) readTexts() error {
	steps := map[string][]model.Step{}
	for _, v := range f.versions {
		for _, s := range []model.Step{v.Disk, v.Committed, v.Offered} {
			if s.Changed() && !slices.Contains(steps[v.Path], s) {
				steps[v.Path] = append(steps[v.Path], s)
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(steps)) {
		if err := f.readText(path, steps[path]); err != nil {
			return err
		}
	}
	slices.Sort(f.text.secrets)
	f.text.secrets = slices.Compact(f.text.secrets)
	if f.Matching != "" && len(f.text.shown) == 0 && len(f.inFiles) == 0 {
		return model.Errorf("no line that %s added or removed contains that text, so nothing was erased",
			f.target.ID).WithHint("`familiar show %s` has its lines", f.target.ID)
	}
	return nil
}

// presentLines returns the lines that a file has as committed, or in a change that waits.
func (f *forgetting) presentLines(path string) (lineSet, error) {
	if lines, ok := f.present[path]; ok {
		return lines, nil
	}
	hashes := []string{f.Policy.Committed[path]}
	for _, item := range f.Waiting() {
		for _, v := range item.Versions {
			if v.Path == path {
				hashes = append(hashes, v.Offered.Before, v.Offered.After)
			}
		}
	}
	lines := lineSet{}
	for _, hash := range hashes {
		version, err := f.StoredVersion(path, hash)
		if err != nil {
			return nil, err
		}
		lines.add(version.Text)
	}
	f.present[path] = lines
	return lines, nil
}

// summarize says what went and what stays, on the record and to the person.
func (f *forgetting) summarize(result *wire.Forgetting) {
	var altered []string
	for _, other := range result.Others {
		if other.Erased != (wire.Amount{}) {
			altered = append(altered, other.Event)
		}
	}
	if len(altered) > 0 {
		f.entry.Summary += ", and its text in " + words.Few(altered)
	}
	result.Message = f.entry.Summary
	if f.DryRun {
		result.Message = "Nothing was erased: this was a dry run"
	} else if len(f.drafts) > 0 {
		result.Message += "; its text is also gone from your unsaved drafts"
	}
	if keepers := result.Keepers(); len(keepers) > 0 {
		result.Message += "; its text is still in " + words.Few(keepers)
	}
	if len(result.InFiles) > 0 {
		result.Message += "; what is still in " + words.Few(result.InFiles) + ", or waits to be, is kept"
	}
	if slices.ContainsFunc(f.Live(), func(item ledger.Item) bool { return item.ID == f.target.Item }) {
		result.Message += "; " + f.target.Item +
			" keeps its text while it is open, so forget again once it has ended"
	}
}

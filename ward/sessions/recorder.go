package sessions

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"familiar/model"
	"familiar/ward/harness"
	"familiar/ward/inbox"
	"familiar/ward/ledger"
	"familiar/ward/store"
	"familiar/ward/wire"
)

const (
	// flushDelay gathers judged calls into one write, which no verdict waits for.
	flushDelay = 50 * time.Millisecond
	// maxUnflushed bounds memory when calls outrun the disk; past it they wait for the write.
	maxUnflushed = 4096
	feedLength   = 200
)

const lastCalls ledger.Setting[[]wire.LastCall] = "last_calls"

// Recorder holds the judged calls that are not yet in the ledger. It is safe for concurrent use.
type Recorder struct {
	store    *store.Store
	sessions *Table
	// fault is set while calls cannot be recorded, and denies them all.
	fault     atomic.Pointer[error]
	approvals approvals

	// flushing keeps batches in order, and guards pruned.
	flushing sync.Mutex
	pruned   time.Time

	mu      sync.Mutex
	calls   []model.Activity
	callers []wire.LastCall
	timer   *time.Timer
}

// NewRecorder returns a recorder that also saves the counts of a table's sessions.
func NewRecorder(s *store.Store, sessions *Table) (*Recorder, error) {
	callers, err := store.Get(s.View(), lastCalls)
	if len(callers) > 0 {
		s.NoteAgent()
	}
	return &Recorder{store: s, sessions: sessions, callers: callers}, err
}

// Note records a verdict, and that its harness called in. changes are the files that the judge saw the call change.
func (r *Recorder) Note(from Caller, call model.Call, verdict model.Verdict, changes ...string) {
	if call.Session == wire.SelfTest && call.Kind == model.ToolRead {
		return
	}
	activity := model.Activity{
		At:      r.store.Now(),
		Harness: store.Excerpt(call.Harness, store.MaxLabel),
		Session: store.Excerpt(call.Session, store.MaxLabel),
		Tool:    store.Excerpt(call.Tool, store.MaxLabel),
		Text:    store.Excerpt(inbox.CallLine(call), r.store.Policy().Habits().AuditChars),
		Effect:  verdict.Effect,
		Layer:   verdict.Layer,
		Rule:    store.Excerpt(verdict.Rule, store.MaxListedCall),
		Cwd:     store.Excerpt(call.Cwd, store.MaxListedCall),
		Kind:    call.Kind,
		Files:   changedFiles(call, changes),
		Item:    verdict.Item,
	}
	r.approvals.note(call, verdict, activity.At)
	r.mu.Lock()
	r.calls = append(r.calls, activity)
	full := len(r.calls) >= maxUnflushed
	r.mu.Unlock()
	// This arms the flush, so it comes after the call is there to be flushed.
	r.CalledIn(from, call.Harness)
	if full {
		r.flushQuietly()
	}
}

// changedFiles lists the first of the files that a call changes: as its edits name them, if it has any.
func changedFiles(call model.Call, changes []string) []string {
	if len(call.Edits) > 0 {
		changes = nil
	}
	for _, edit := range call.Edits {
		changes = append(changes, edit.Path, edit.MoveTo)
	}
	var files []string
	for _, path := range changes {
		if path != "" && len(files) < model.MaxProposalFiles {
			files = append(files, store.Excerpt(path, store.MaxListedCall))
		}
	}
	return files
}

// CalledIn notes that a harness has called.
func (r *Recorder) CalledIn(from Caller, agent string) {
	r.store.NoteAgent()
	_, known := harness.Named(agent)
	if !known && agent != KitHarness {
		agent = "other"
	}
	call := wire.LastCall{Harness: agent, At: r.store.Now(), Confined: from.Confined()}
	r.mu.Lock()
	defer r.mu.Unlock()
	at := slices.IndexFunc(r.callers, func(c wire.LastCall) bool { return c.Harness == agent })
	if at < 0 {
		at = len(r.callers)
		r.callers = append(r.callers, wire.LastCall{})
	}
	// Screens show the age to the minute, so a busy agent need not redraw them on every call.
	const grain = 10 * time.Second
	last := r.callers[at]
	if last.Confined != call.Confined || !last.At.Truncate(grain).Equal(call.At.Truncate(grain)) {
		defer r.store.Updates().Announce(wire.Update{Overview: true})
	}
	r.callers[at] = call
	if r.timer == nil {
		r.timer = time.AfterFunc(flushDelay, r.flushQuietly)
	}
}

// LastCalls returns when each harness last called.
func (r *Recorder) LastCalls() []wire.LastCall {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.callers)
}

// Fault returns why calls cannot be recorded just now, or nil.
func (r *Recorder) Fault() error {
	if fault := r.fault.Load(); fault != nil {
		return *fault
	}
	return nil
}

// SetFault denies every call until a flush succeeds.
func (r *Recorder) SetFault(err error) { r.fault.Store(&err) }

func (r *Recorder) flushQuietly() {
	defer r.store.LogCrash()
	_ = r.Flush() // it sets the fault
}

// Flush stores the judged calls and the sessions' counts. While that fails, every call is denied.
func (r *Recorder) Flush() error {
	r.flushing.Lock()
	defer r.flushing.Unlock()
	calls, due := r.takeCalls()
	// With the ledger gone, every call is denied already, and a write could start a new file in its place.
	if !due || !r.store.HasLedger() {
		return nil
	}
	masker := r.store.View().Secrets.Recent()
	for i := range calls {
		calls[i].Text = masker.Mask(calls[i].Text)
		calls[i].Cwd = masker.Mask(calls[i].Cwd)
		for j, file := range calls[i].Files {
			calls[i].Files[j] = masker.Mask(file)
		}
	}
	failedBefore := r.Fault() != nil
	err := r.store.UpdateRecords(func(t *store.Tx) error {
		t.Batch.Record(calls)
		lastCalls.Set(&t.Batch, r.LastCalls())
		for _, s := range r.sessions.all() {
			s.save(&t.Batch, failedBefore)
		}
		return nil
	})
	r.store.LogFault("calls were not recorded", err)
	r.SetFault(err)
	r.store.Updates().Announce(wire.Update{Activity: true, Overview: failedBefore != (err != nil)})
	return err
}

// takeCalls empties the recorder. due is false if nobody has called since the last time.
func (r *Recorder) takeCalls() (calls []model.Activity, due bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	calls = r.calls
	due = r.timer != nil || len(calls) > 0
	if r.timer != nil {
		r.timer.Stop()
	}
	r.calls = nil
	r.timer = nil
	return calls, due
}

// Activity returns the last judged calls.
func (r *Recorder) Activity() ([]model.Activity, error) {
	r.flushQuietly()
	return r.store.View().Ledger.Activity(feedLength)
}

// Tick applies retention_days, once a day.
func (r *Recorder) Tick() error {
	r.flushing.Lock()
	defer r.flushing.Unlock()
	if r.store.Now().Sub(r.pruned) < 24*time.Hour {
		return nil
	}
	return r.store.UpdateRecords(func(t *store.Tx) error {
		days := 365
		if w := t.Policy.Ward; w != nil && w.Audit.RetentionDays > 0 {
			days = w.Audit.RetentionDays
		}
		t.PruneActivity(t.Now.AddDate(0, 0, -days))
		t.AfterCommit(func() { r.pruned = t.Now })
		return nil
	})
}

package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"familiar/model"
	"familiar/ward/ledger"
	"familiar/ward/store/disk"
)

// mirror copies events to the log that [audit].log_path names.
type mirror struct {
	disk   disk.Workspace
	ledger *ledger.Ledger
}

// MirrorError says why events are not being mirrored, if the ward asks for that.
func (v View) MirrorError() error {
	_, err := v.store.mirror.path(v.Policy)
	return err
}

// mirrors maps the key of each mirror log that we created to how far it has got.
const mirrors ledger.Setting[map[string]mirrored] = "mirrors"

type mirrored struct {
	// Last is the id of the last event that was considered for the log.
	Last string `json:"last"`
}

// path returns the file that [audit].log_path names, if we may write it.
func (m mirror) path(p *Policy) (string, error) {
	if p.Ward == nil || p.Ward.Audit.LogPath == "" {
		return "", nil
	}
	path := model.ExpandHome(p.Ward.Audit.LogPath, homeDir())
	if !filepath.IsAbs(path) {
		path = m.disk.Abs(path)
	}
	inside, _ := filepath.Rel(string(m.disk), path)
	if ext := filepath.Ext(path); ext != ".log" && ext != ".jsonl" || filepath.IsLocal(inside) && p.Guards(inside) {
		return "", model.Errorf("events are not mirrored to %s", path).
			WithHint("set [audit].log_path to a .log or .jsonl file that the ward does not guard")
	}
	if _, err := os.Lstat(path); disk.Absent(err) {
		return path, nil
	}
	ours, err := mirrors.Get(m.ledger)
	if _, created := m.progress(ours, path); err != nil || !created || !startsAsMirror(path) {
		return "", model.Errorf("events are not mirrored to %s, which familiar did not create", path).
			WithHint("move it aside, or change [audit].log_path")
	}
	return path, nil
}

// key names a log in the workspace by its relative path, so that it is still ours after a move.
func (m mirror) key(path string) string {
	if inside, _ := filepath.Rel(string(m.disk), path); filepath.IsLocal(inside) {
		return inside
	}
	return path
}

// progress finds a log by its key, or by the absolute path under which an older ledger has it.
func (m mirror) progress(ours map[string]mirrored, path string) (mirrored, bool) {
	state, found := ours[m.key(path)]
	if !found {
		state, found = ours[path]
	}
	return state, found
}

func startsAsMirror(path string) bool {
	file, err := os.OpenFile(path, model.ReadFlags|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return false
	}
	defer file.Close()
	const start = `{"event_id":`
	info, statErr := file.Stat()
	head, err := io.ReadAll(io.LimitReader(file, int64(len(start))))
	return errors.Join(statErr, err) == nil && info.Mode().IsRegular() &&
		info.Sys().(*syscall.Stat_t).Nlink == 1 &&
		bytes.HasPrefix([]byte(start), head)
}

// copyEvents copies new events to the mirror log. The ledger is the record, so a
// failure here fails nothing, and the log catches up with the next event.
func (m mirror) copyEvents(p *Policy, entries []*ledger.Entry) error {
	if len(entries) == 0 {
		return nil
	}
	path, err := m.path(p)
	if path == "" {
		return err
	}
	ours, err := mirrors.Get(m.ledger)
	if err != nil {
		return err
	}
	state, started := m.progress(ours, path)
	if !started {
		// Merely opening a workspace creates nothing.
		if !slices.ContainsFunc(entries, isDeed) {
			return nil
		}
		if ours == nil {
			ours = map[string]mirrored{}
		}
		if err := m.save(ours, path, state); err != nil {
			return err
		}
	}
	if state.Last, err = m.appendEvents(p, path, state.Last); err != nil {
		return err
	}
	return m.save(ours, path, state)
}

// isDeed reports whether someone did something, as against the store noticing it.
func isDeed(entry *ledger.Entry) bool {
	return entry.Kind != model.KindFirstSight && entry.Kind != model.KindObserved &&
		entry.Decision != model.DecisionNoticed
}

func (m mirror) save(ours map[string]mirrored, path string, state mirrored) error {
	var batch ledger.Batch
	ours[m.key(path)] = state
	mirrors.Set(&batch, ours)
	return m.ledger.Commit(&batch)
}

func (m mirror) appendEvents(p *Policy, path, last string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return last, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return last, err
	}
	lines := json.NewEncoder(file)
	err = m.ledger.Walk(ledger.Filter{After: last, OldestFirst: true}, func(entry ledger.Entry) error {
		last = entry.ID
		entry.Label = ""
		if !wantsMirrored(p, entry.Type) {
			return nil
		}
		return lines.Encode(entry.Event)
	})
	return last, errors.Join(err, file.Close())
}

func wantsMirrored(p *Policy, eventType model.EventType) bool {
	switch audit := p.Ward.Audit; eventType {
	case model.ProposalSubmitted:
		return audit.LogAllProposals
	case model.ProposalRejected, model.ProposalVetoed:
		return audit.LogRejections
	case model.ProposalApproved:
		return audit.LogApprovals
	}
	return true
}

package enforcer

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"familiar/model"
	"familiar/ward/ledger"
)

// mirrors maps each mirror log that we created to how far it has got.
const mirrors ledger.Setting[map[string]mirrored] = "mirrors"

type mirrored struct {
	// Last is the id of the last event that was considered for the log.
	Last string `json:"last"`
}

// mirrorPath returns the file that [audit].log_path names, if we may write it.
func (e *enforcer) mirrorPath(p *policy) (string, error) {
	if p.ward == nil || p.ward.Audit.LogPath == "" {
		return "", nil
	}
	path := p.ward.Audit.LogPath
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		path = filepath.Join(homeDir(), rest)
	} else if !filepath.IsAbs(path) {
		path = e.abs(path)
	}
	inside, _ := filepath.Rel(e.Paths.Workspace, path)
	if ext := filepath.Ext(path); ext != ".log" && ext != ".jsonl" || filepath.IsLocal(inside) && p.guards(inside) {
		return "", model.Errorf("events are not mirrored to %s", path).
			WithHint("set [audit].log_path to a .log or .jsonl file that the ward does not guard")
	}
	if _, err := os.Lstat(path); absent(err) {
		return path, nil
	}
	ours, err := mirrors.Get(e.ledger)
	if _, created := ours[path]; err != nil || !created || !startsAsMirror(path) {
		return "", model.Errorf("events are not mirrored to %s, which familiar did not create", path).
			WithHint("move it aside, or change [audit].log_path")
	}
	return path, nil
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
	return errors.Join(statErr, err) == nil && info.Mode().IsRegular() && info.Sys().(*syscall.Stat_t).Nlink == 1 &&
		bytes.HasPrefix([]byte(start), head)
}

// mirror copies new events to the mirror log. The ledger is the record, so a
// failure here fails nothing, and the log catches up with the next event.
func (e *enforcer) mirror(entries []*ledger.Entry) {
	p := e.policy.Load()
	if len(entries) == 0 {
		return
	}
	path, _ := e.mirrorPath(p)
	ours, err := mirrors.Get(e.ledger)
	if path == "" || err != nil {
		return
	}
	state, started := ours[path]
	// Merely opening a workspace creates nothing.
	if !started && !slices.ContainsFunc(entries, isDeed) {
		return
	}
	if !started {
		if ours == nil {
			ours = map[string]mirrored{}
		}
		if e.saveMirror(ours, path, state) != nil {
			return
		}
	}
	if state.Last, err = e.appendEvents(p, path, state.Last); err == nil {
		_ = e.saveMirror(ours, path, state)
	}
}

func isDeed(entry *ledger.Entry) bool {
	return entry.Kind != model.KindFirstSight && entry.Kind != model.KindObserved && entry.Decision != "noticed"
}

func (e *enforcer) saveMirror(ours map[string]mirrored, path string, state mirrored) error {
	var batch ledger.Batch
	ours[path] = state
	mirrors.Set(&batch, ours)
	return e.ledger.Commit(&batch)
}

func (e *enforcer) appendEvents(p *policy, path, last string) (string, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return last, err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0o600)
	if err != nil {
		return last, err
	}
	lines := json.NewEncoder(file)
	err = e.ledger.Walk(ledger.Filter{After: last, OldestFirst: true}, func(entry ledger.Entry) error {
		last = entry.ID
		entry.Label = ""
		if !wantsMirrored(p, entry.Type) {
			return nil
		}
		return lines.Encode(entry.Event)
	})
	return last, errors.Join(err, file.Close())
}

func wantsMirrored(p *policy, eventType model.EventType) bool {
	switch audit := p.ward.Audit; eventType {
	case model.ProposalSubmitted:
		return audit.LogAllProposals
	case model.ProposalRejected, model.ProposalVetoed:
		return audit.LogRejections
	case model.ProposalApproved:
		return audit.LogApprovals
	}
	return true
}

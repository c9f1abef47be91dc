package keeper

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"familiar/model"
	"familiar/model/mdscan"
	"familiar/model/textdiff"
	"familiar/ward/inbox"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// Keeper has the copies of one workspace. It is safe for concurrent use.
type Keeper struct {
	store *store.Store
	shelf *shelf

	// mu is held to change the shelf. records is what is on it, or nil if that must be read again.
	mu      sync.Mutex
	records []*record
	// fault is why the last look failed.
	fault atomic.Pointer[model.Problem]
}

// New returns the keeper of a store's workspace. It reads nothing yet.
func New(s *store.Store) *Keeper {
	return &Keeper{store: s, shelf: &shelf{path: filepath.Join(s.View().Paths.State, FileName)}}
}

// Close closes the file of copies.
func (k *Keeper) Close() error { return k.shelf.close() }

const (
	// leastRest and mostRest bound the time between looks, which is restFactor times what one takes.
	leastRest  = 2 * time.Second
	mostRest   = 30 * time.Second
	restFactor = 200
)

// Run looks at the files until ctx ends. They are not watched, because on macOS each would cost a descriptor.
func (k *Keeper) Run(ctx context.Context) {
	defer k.store.LogCrash()
	for looks := 0; ; looks++ {
		if looks == 1 { // not before, since a start has enough to do
			k.Check(ctx)
		}
		listing, err := k.Look(ctx)
		if ctx.Err() == nil {
			k.store.LogFault("the logs were not compared with their copies", err)
		}
		if !model.Pause(ctx, min(max(restFactor*listing, leastRest), mostRest)) {
			return
		}
	}
}

// Restored returns a lost file as it would be brought back: its copy, then all that was written since.
func (k *Keeper) Restored(path string, onDisk []byte) ([]byte, error) {
	copies, err := k.shelf.records(`state = 'lost' AND path = ?`, path)
	if err == nil && len(copies) == 0 {
		return nil, model.Errorf("there is no copy of %s any more, so it cannot be restored", path).
			WithHint("approve the loss to let it go")
	}
	var restored []byte
	for _, r := range copies {
		content, err := k.shelf.content(r)
		if err != nil {
			return nil, err
		}
		restored = joined(restored, content)
	}
	return joined(restored, onDisk), err
}

// joined returns an earlier version of a file, followed by the lines that only a later one has.
func joined(earlier, later []byte) []byte {
	if earlier == nil || len(earlier) > 0 && bytes.HasPrefix(later, earlier) {
		return later
	}
	text := model.Text(earlier)
	had := map[string]bool{}
	for line := range strings.Lines(model.UnixLines(text)) {
		had[strings.TrimSpace(line)] = true
	}
	var added strings.Builder
	for line := range strings.Lines(model.UnixLines(model.Text(later))) {
		if key := strings.TrimSpace(line); !had[key] || key == "" && added.Len() > 0 {
			added.WriteString(line)
		}
	}
	if added.Len() == 0 {
		return earlier
	}
	lineEnd := mdscan.UsualLineEnd(text)
	if text != "" && !strings.HasSuffix(text, lineEnd) {
		text += lineEnd
	}
	return []byte(text + strings.ReplaceAll(added.String(), "\n", lineEnd))
}

// isCut reports whether a file has lost most of its text. A topic file is the agent's to rewrite, so it
// must have shrunk too.
func isCut(file string, before, after []byte) bool {
	_, isLog := model.LogDay(file)
	return (isLog || 2*len(after) < len(before)) && mostlyGone(before, after)
}

func mostlyGone(before, after []byte) bool {
	return !bytes.HasPrefix(after, before) && textdiff.MostlyGone(model.Text(before), model.Text(after))
}

// Deciding wraps the inbox's Decide, so that a lost file's copy is erased once it is restored or let go.
// After a crash in between, the file is only asked about again.
func (k *Keeper) Deciding(decide Decide) Decide {
	return func(d wire.DecideParams) (wire.Receipt, error) {
		loss := inbox.WaitingLoss(k.store.View())
		if !slices.ContainsFunc(d.Choices(), func(c wire.Choice) bool { return loss.HasID(c.ID) }) {
			return decide(d)
		}
		k.mu.Lock()
		defer k.mu.Unlock()
		loss = inbox.WaitingLoss(k.store.View())
		receipt, err := decide(d)
		if err != nil {
			return receipt, err
		}
		if len(d.Choices()) == 1 {
			receipt.Event = "" // there is nothing for undo to take
		}
		left := inbox.WaitingLoss(k.store.View())
		return receipt, k.mending(func() error { return k.eraseDecided(loss.Files, left.Files) })
	}
}

// Decide answers waiting items.
type Decide = func(wire.DecideParams) (wire.Receipt, error)

// eraseDecided takes the sorted files of a loss before and after a decision.
func (k *Keeper) eraseDecided(before, after []string) error {
	k.records = nil
	copies, err := k.shelf.records(`state = 'lost'`)
	changes := batch{shelf: k.shelf, err: err}
	for _, r := range copies {
		_, waited := slices.BinarySearch(before, r.path)
		if _, waits := slices.BinarySearch(after, r.path); waited && !waits {
			changes.erase(r)
		}
	}
	return changes.flush()
}

// Scrub puts each copy through a filter that takes lines out. A file that still has them is copied anew.
func (k *Keeper) Scrub(without func(content []byte) []byte) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.mending(func() error { return k.scrub(without) })
}

func (k *Keeper) scrub(without func(content []byte) []byte) error {
	k.records = nil
	copies, err := k.shelf.records(`true`)
	changes := batch{shelf: k.shelf, err: err}
	for _, r := range copies {
		content, err := k.shelf.content(r)
		if err != nil {
			return err
		}
		left := without(content)
		if len(left) == len(content) {
			continue
		}
		if r.state == present {
			r.stamp = 0
		}
		changes.put(r, left)
	}
	return changes.flush()
}

package curation

import (
	"context"
	"errors"
	"sync"

	"familiar/memory"
	"familiar/memory/recall"
	"familiar/model/redact"
	"familiar/ward/store"
	"familiar/ward/wire"
)

// How many matches the agent gets, and how many characters of each text.
const (
	usualMatches      = 10
	mostMatches       = 200
	matchCharacters   = 700
	contextCharacters = 160
)

// Recaller searches memory for the agent, and mends the index in the background when a search finds it behind.
type Recaller struct {
	store    *store.Store
	searcher *recall.Searcher
	// updating is held during an update of the index, and for good once the Recaller is closed.
	updating sync.Mutex
	lifetime context.Context
	end      context.CancelFunc
}

// NewRecaller touches no file.
func NewRecaller(s *store.Store) *Recaller {
	view := s.View()
	r := &Recaller{store: s}
	r.searcher = recall.NewSearcher(recall.Options{Paths: view.Paths, Secrets: view.Secrets, Now: s.Now})
	r.lifetime, r.end = context.WithCancel(context.Background())
	return r
}

// Close ends any update, and lets go of the index.
func (r *Recaller) Close() {
	r.end()
	r.updating.Lock()
	r.searcher.Close()
}

// Recall searches the logs, the topic files and the committed memory.
func (r *Recaller) Recall(ctx context.Context, p wire.RecallParams) ([]wire.Recalled, error) {
	if err := wire.CheckQuery(p.Query); err != nil {
		return nil, err
	}
	view := r.store.View()
	inForce := view.Policy
	doc, err := view.Ledger.Exact(inForce.Committed[inForce.MemoryFile])
	if err != nil {
		return nil, err
	}
	query := recall.Query{
		Text: p.Query, Exact: p.Exact, Limit: usualMatches,
		MemoryFile: inForce.MemoryFile, Memory: append([]byte{}, doc...),
	}
	if p.Limit > 0 {
		query.Limit = min(p.Limit, mostMatches)
	}
	answer, err := r.searcher.Search(ctx, query)
	if err != nil {
		return nil, err
	}
	if answer.Behind && r.updating.TryLock() {
		go r.update()
	}
	ids := make([]string, len(answer.Results))
	for i, result := range answer.Results {
		ids[i] = result.ID
	}
	promoted, err := view.Ledger.Origins(ids)
	masker := redact.MaskerOf(view.Secrets.Known) // as of the search's own look
	found := make([]wire.Recalled, len(answer.Results))
	for i, result := range answer.Results {
		found[i] = recalled(result, query, masker)
		// The agent may write any other file, and with no ward the memory file too.
		_, wasPromoted := promoted[result.ID]
		found[i].Curated = wasPromoted || inForce.HasWard() && result.File == inForce.MemoryFile
	}
	return found, err
}

func (r *Recaller) update() {
	defer r.store.LogCrash()
	defer r.updating.Unlock()
	if err := r.searcher.Update(r.lifetime); err != nil && !errors.Is(err, context.Canceled) {
		r.store.LogFault("cannot update the search index", err)
	}
}

func recalled(result recall.Result, query recall.Query, masker redact.Masker) wire.Recalled {
	excerpt := func(e *memory.Entry, characters int) string {
		if e == nil {
			return ""
		}
		return query.Excerpt(masker.Mask(e.Masked()), characters)
	}
	match := wire.Recalled{
		File: result.File, Line: result.Line, EndLine: result.EndLine, Day: result.Day,
		Heading: query.Excerpt(masker.Mask(result.Heading), contextCharacters),
		Speaker: result.Speaker, Text: excerpt(&result.Entry, matchCharacters),
		Before: excerpt(result.Before, contextCharacters), After: excerpt(result.After, contextCharacters),
		Source: string(result.From), Repeats: result.Repeats,
	}
	if newer := result.Newer; newer != nil {
		match.Newer = &wire.NewerMatch{
			File: newer.File, Line: newer.Line, Day: newer.Day, Text: excerpt(newer, contextCharacters),
		}
	}
	return match
}

package drafter

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"familiar/memory"
	"familiar/memory/notes"
	"familiar/memory/recall"
	"familiar/model/redact"
)

const (
	// mostSearched is how many notes are looked up in the logs.
	mostSearched = 400
	// queryLetters is how much of a note is its query.
	queryLetters = 240
	// candidates is how many results of a search compete to be a note's later lines.
	candidates = 8
	// laterPerNote is how many of them are shown, if there is room.
	laterPerNote = 3
)

// Material is all that a drafter is shown.
type Material struct {
	// Week has the log entries to digest, and Notes the entries of the memory file.
	Week, Notes []memory.Entry
	// Known has the entries of the identity and topic files.
	Known []memory.Entry
	// Later has log entries from outside the week that bear on a note, the most telling first.
	Later  []memory.Entry
	Masker redact.Masker
}

// Gather reads the kept files, and searches the logs for what became of each note.
func Gather(ctx context.Context, s *recall.Searcher, layout notes.Layout, week []memory.Entry,
	masker redact.Masker) (Material, error) {
	m := Material{Week: week, Masker: masker}
	files := layout.Files()
	for _, file := range []string{"USER.md", "AGENTS.md", "TOOLS.md", "SOUL.md", "IDENTITY.md"} {
		if !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	for _, file := range files {
		content, err := notes.Read(layout.Workspace, file)
		switch {
		case file == layout.Main && err != nil && !errors.Is(err, fs.ErrNotExist):
			return Material{}, err
		case file == layout.Main:
			m.Notes = layout.Parse(file, content).Entries
		case err == nil: // without another file, a draft may only repeat what it says
			m.Known = append(m.Known, layout.Parse(file, content).Entries...)
		}
	}
	var err error
	m.Later, err = m.searchLater(ctx, s)
	return m, err
}

// searchLater returns each note's first later line, then each one's second, and so on.
func (m Material) searchLater(ctx context.Context, s *recall.Searcher) ([]memory.Entry, error) {
	shown := map[string]bool{}
	for _, e := range m.Week {
		shown[e.ID] = true
	}
	var rounds [laterPerNote][]memory.Entry
	searched := m.Notes[:min(len(m.Notes), mostSearched)]
	answers := make([]recall.Answer, len(searched))
	memory.ForEach(len(searched), func(i int) {
		answers[i], _ = s.Search(ctx, recall.Query{ // it fails only when ctx ends
			Text:  strings.ReplaceAll(cut(searched[i].Text, queryLetters), `"`, " "),
			Limit: candidates,
			From:  []memory.SourceKind{memory.FromLog},
		})
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for at, answer := range answers {
		if len(answer.Results) == 0 {
			continue
		}
		// A line that has all the note's words is its origin, and tells nothing new.
		noted := wordsOf(searched[at].Text)
		best := answer.Results[0].Score
		results := slices.DeleteFunc(answer.Results, func(r recall.Result) bool {
			return shown[r.ID] || r.Score < best/3 || noted.within(wordsOf(r.Text))
		})
		// The best match is followed by the newest.
		slices.SortStableFunc(results[min(len(results), 1):], func(a, b recall.Result) int {
			return cmp.Compare(b.Day, a.Day)
		})
		for i, r := range results[:min(len(results), laterPerNote)] {
			shown[r.ID] = true
			rounds[i] = append(rounds[i], r.Entry)
		}
	}
	return slices.Concat(rounds[:]...), nil
}

// Find returns the log entry or the note that has an id.
func (m Material) Find(id string) (memory.Entry, bool) {
	for _, entries := range [][]memory.Entry{m.Week, m.Later, m.Notes} {
		if i := slices.IndexFunc(entries, func(e memory.Entry) bool { return e.ID == id }); i >= 0 {
			return entries[i], true
		}
	}
	return memory.Entry{}, false
}

// knownByRelevance returns Known with those first that share the most with one entry of the week.
func (m Material) knownByRelevance() []memory.Entry {
	// A word that many entries have says little, and would make the comparison quadratic.
	const common = 40
	holders := map[string][]int{}
	for i, e := range m.Week {
		for word := range wordsOf(cut(e.Text, entryLetters)) {
			holders[word] = append(holders[word], i)
		}
	}
	type scored struct {
		memory.Entry
		score float64
	}
	ranked := make([]scored, len(m.Known))
	for i, e := range m.Known {
		words := wordsOf(cut(e.Text, knownLetters))
		shared := map[int]int{}
		most := 0
		for word := range words {
			if len(holders[word]) > common {
				continue
			}
			for _, holder := range holders[word] {
				shared[holder]++
				most = max(most, shared[holder])
			}
		}
		ranked[i] = scored{e, float64(most*most) / float64(len(words)+4)}
	}
	slices.SortStableFunc(ranked, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	entries := make([]memory.Entry, len(ranked))
	for i, r := range ranked {
		entries[i] = r.Entry
	}
	return entries
}

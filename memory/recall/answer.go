package recall

import (
	"slices"
	"strings"
	"time"

	"familiar/memory"
	"familiar/memory/index"
	"familiar/memory/terms"
	"familiar/model"
	"familiar/model/redact"
)

// Query is what a search is asked.
type Query struct {
	// Text is a question or keywords. Words in double quotes are a phrase.
	Text string
	// Exact asks for every entry that has each word as typed: the notes, then the logs from the newest back.
	Exact bool
	// Typing means that the last word may be unfinished.
	Typing bool
	// Limit is the most results. Zero is all of them.
	Limit int
	// From, unless empty, keeps the search to these kinds of source.
	From []memory.SourceKind
	// Since, unless empty, leaves out the log entries of earlier days.
	Since string
	// Memory, unless nil, is searched as the content of MemoryFile in place of what is on disk.
	Memory []byte
	// MemoryFile is the workspace's memory file. Empty means the one that is on disk.
	MemoryFile string
}

// Highlights returns the byte ranges of a text that match the query, in order and apart.
func (q Query) Highlights(text string) []redact.Span {
	if !q.Exact {
		if spans := terms.Parse(q.Text, time.Now()).Highlights(text); len(spans) > 0 {
			return spans
		}
		// A last word that is only begun, or that lies inside another, is no term of the text.
		return Highlights(text, q.Text[strings.LastIndexByte(q.Text, ' ')+1:])
	}
	return Highlights(text, q.Text)
}

// wants reports whether entries of this kind and day may be results.
func (q Query) wants(kind index.Kind, day, since index.Day) bool {
	isKind := func(from memory.SourceKind) bool { return index.KindOf(from) == kind }
	return (day == 0 || day >= since) && (len(q.From) == 0 || slices.ContainsFunc(q.From, isKind))
}

// Answer is what a search found.
type Answer struct {
	// Results has the best first.
	Results []Result
	// More means that the limit left some out.
	More bool
	// Behind means that much of memory is not yet indexed. The answer is ranked among the likeliest files,
	// so it may count too few repeats, and [Searcher.Update] is due.
	Behind bool
	// Problems are about the files that cannot be read, or not well.
	Problems []model.Problem
}

// Result is one entry that answers a query. Its texts are as written, so they must be masked.
type Result struct {
	memory.Entry
	// Score is higher for a better answer to the same query. An exact search gives none.
	Score float64
	// Repeats counts the other entries that say the same, which are folded into this one.
	Repeats int
	// Newer, unless nil, is a later entry of the same answer that says otherwise of the same thing.
	Newer *memory.Entry
	// Before and After are its neighbours in its section, or nil.
	Before, After *memory.Entry

	// lastDay is when it or a repeat was last logged.
	lastDay index.Day
}

package recall

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"unicode/utf8"

	"familiar/memory"
	"familiar/memory/index"
	"familiar/memory/language"
	"familiar/memory/logs"
	"familiar/memory/terms"
	"familiar/model"
)

// likelyBytes is how much of the unindexed text is ranked while the index is far behind.
const likelyBytes = 1 << 20

// searchExactly reads the files in order until it has enough. The index cannot help, since a word as typed
// may be any part of a word as written.
func (f files) searchExactly(ctx context.Context, q Query) (Answer, error) {
	wanted := parseLiteral(q.Text)
	if len(wanted) == 0 {
		return Answer{}, nil
	}
	var all []file
	for _, seen := range f.Files {
		if file, isMemory := f.of(seen); isMemory {
			all = append(all, file)
		}
	}
	ordered := f.newestFirst(all)
	since := index.DayOf(q.Since)
	matches := func(parsed memory.Parsed) []memory.Entry {
		return slices.DeleteFunc(wanted.filter(parsed.Entries), func(e memory.Entry) bool {
			return !q.wants(index.KindOf(e.From), index.DayOf(e.Day), since)
		})
	}
	hits := make([][]memory.Entry, len(ordered))
	warnings := make([][]model.Problem, len(ordered))
	var count atomic.Int64
	memory.InParallel(len(ordered), func() func(int) bool {
		var folded []byte
		return func(i int) bool {
			file := ordered[i]
			var content []byte
			content, warnings[i] = f.content(file.Path)
			folded = appendFoldedFile(folded[:0], content)
			if warnings[i] == nil && (wanted.mayBeIn(folded) || isEscaped(file.Path) || !logs.IsPlainUTF8(content)) {
				parsed := file.source.Parse(file.Path, content)
				hits[i] = matches(parsed)
				warnings[i] = parsed.Warnings
			}
			// Only among the dated logs is a later file sure to have later results.
			isEnough := file.day != "" && q.Limit > 0 && count.Add(int64(len(hits[i]))) > int64(q.Limit)
			return !isEnough && ctx.Err() == nil
		}
	})
	entries := append(matches(f.parseNotes(q)), slices.Concat(hits...)...)
	slices.SortStableFunc(entries, func(a, b memory.Entry) int {
		return cmp.Or(cmp.Compare(index.KindOf(a.From), index.KindOf(b.From)), cmp.Compare(b.Day, a.Day))
	})
	answer := Answer{More: q.Limit > 0 && len(entries) > q.Limit}
	answer.Problems = append(f.faults(), slices.Concat(warnings...)...)
	if answer.More {
		entries = entries[:q.Limit]
	}
	for _, entry := range entries {
		answer.Results = append(answer.Results, Result{Entry: entry})
	}
	return answer, ctx.Err()
}

func appendFoldedFile(folded, content []byte) []byte {
	if len(content) > 0 && content[0] >= 0xEF { // it may start with a byte-order mark
		content = []byte(model.Text(content))
	}
	return language.AppendFolded(folded, content)
}

// isEscaped is true of a file in which a word may be spelled in JSON's escapes.
func isEscaped(path string) bool { return strings.HasSuffix(path, ".jsonl") }

// likeliest returns the unindexed files that are most likely to answer a query, by which of its words
// they have and how rare those are. It is much quicker than indexing them.
func (c *corpus) likeliest(ctx context.Context, asked *terms.Query) []file {
	ordered := c.newestFirst(c.unindexed)
	words := make([]spellings, len(asked.Words))
	for n, word := range asked.Words {
		words[n] = spellingsOf(word)
	}
	// has holds, for each file, how surely it has each word.
	has := make([][]float64, len(ordered))
	having := make([]atomic.Int64, len(words))
	memory.InParallel(len(ordered), func() func(int) bool {
		var folded []byte
		return func(i int) bool {
			content, _ := c.content(ordered[i].Path) // Update and the searches after it report a file that fails
			folded = appendFoldedFile(folded[:0], content)
			has[i] = make([]float64, len(words))
			for n, word := range words {
				if has[i][n] = word.in(folded); has[i][n] > 0 {
					having[n].Add(1)
				}
			}
			if slices.Max(append(has[i], 0)) > 0 && !asked.HasPhrases(string(folded)) {
				has[i] = nil
			}
			return ctx.Err() == nil
		}
	})
	type scored struct {
		file
		score float64
	}
	var likely []scored
	for i, file := range ordered {
		score := 0.0
		for n, sureness := range has[i] {
			score += sureness * asked.Words[n].Weight * rarity(int(having[n].Load()), len(ordered))
		}
		if nearness(asked.Dates, index.DayOf(file.day)) == 1 {
			score = 2*score + 1
		}
		if score > 0 || isEscaped(file.Path) {
			likely = append(likely, scored{file.file, score})
		}
	}
	slices.SortStableFunc(likely, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	var chosen []file
	var size int64
	for _, file := range likely {
		if size < likelyBytes || isEscaped(file.Path) {
			chosen = append(chosen, file.file)
			size += file.Size
		}
	}
	return chosen
}

// spellings is a word of a query, with how its forms begin in folded text.
type spellings struct {
	terms.Word
	starts [][]byte
}

func spellingsOf(word terms.Word) spellings {
	s := spellings{Word: word}
	for _, prefix := range word.Prefixes {
		s.starts = append(s.starts, []byte(language.Fold(prefix)))
	}
	return s
}

// in returns how well the best of the words of a folded text matches.
func (s spellings) in(folded []byte) (best float64) {
	for _, start := range s.starts {
		for rest := folded; best < terms.Inflected; {
			at := bytes.Index(rest, start)
			if at < 0 {
				break
			}
			before, _ := utf8.DecodeLastRune(rest[:at])
			rest = rest[at:]
			match := 0.0
			for token := range terms.Split(string(rest[:min(len(rest), len(start)+longestEnding)])) {
				match = s.Match(string(token.Term))
				break
			}
			if first, _ := utf8.DecodeRune(start); language.IsSpacedLetter(first) && language.IsSpacedLetter(before) {
				match *= terms.Partial * terms.Partial // only an identifier has words inside it
			}
			best = max(best, match)
			rest = rest[len(start):]
		}
	}
	return best
}

// longestEnding is how many bytes of a word are read past the start of its stem.
const longestEnding = 32

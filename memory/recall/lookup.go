package recall

import (
	"math/bits"
	"strings"
	"unicode/utf8"

	"familiar/memory/index"
	"familiar/memory/terms"
)

// insideMatch is how well a word matches one that has it inside.
const insideMatch = 0.2

// hit is an entry that has a word of the query, in any of its forms.
type hit struct {
	entry, run int32
	// text is how well and how often its text has the word. heading and label are how well those do.
	text, heading, label float32
}

func (h hit) uses() float32 { return h.text + h.heading + h.label }

// found is where one shelf has one word of the query.
type found struct {
	hits []hit
	// whole counts the hits that have more than a part of the word, labels those that it leads,
	// and runs the runs that have any.
	whole, labels, runs int
}

// finder looks words up, shelf after shelf, with buffers that it keeps.
type finder struct {
	// matches remembers what each word of the query makes of each word of the index.
	matches []map[string]float32
	// merged has a place for each entry of a shelf. marked has a bit for each place in use,
	// and whole for each that has more than a part of the word.
	merged        []hit
	marked, whole []uint64
}

func newFinder(words int) *finder {
	f := &finder{matches: make([]map[string]float32, words)}
	for i := range f.matches {
		f.matches[i] = map[string]float32{}
	}
	return f
}

// breadth says which further words count as having a word as their part. Each costs too much in a large memory.
type breadth struct {
	// begun is any that it begins, however short it is. inside is any that has it anywhere, as a compound does.
	begun, inside bool
}

// find merges the postings of each form of a word.
func (f *finder) find(s *shelf, number int, word terms.Word, also breadth) (found, error) {
	if size := s.Len(); len(f.merged) < size {
		f.merged = make([]hit, size)
		f.marked = make([]uint64, size/64+1)
		f.whole = make([]uint64, size/64+1)
	}
	count := 0
	visit := func(term []byte, postings index.Postings) {
		match := f.match(number, word, term)
		if match == 0 && also.begun && strings.HasPrefix(string(term), word.Text) {
			match = terms.Partial
		}
		if match > 0 {
			count += f.merge(postings, match)
		}
	}
	for _, prefix := range word.Prefixes {
		var err error
		// One or two letters begin too many words to try each, and no form of theirs is long.
		switch isLatin := prefix[0] < utf8.RuneSelf; {
		case also.begun || !isLatin || len(prefix) > 2:
			err = s.Words(prefix, visit)
		case len(prefix) == 2:
			err = s.ShortWords(prefix, visit)
		default:
			var postings index.Postings
			postings, err = s.Word(prefix)
			visit([]byte(prefix), postings)
		}
		if err != nil {
			return found{}, err
		}
	}
	if also.inside {
		err := s.WordsHolding([]byte(word.Text), func(postings index.Postings) {
			count += f.merge(postings, insideMatch)
		})
		if err != nil {
			return found{}, err
		}
	}
	return f.collect(s, count), nil
}

func (f *finder) match(number int, word terms.Word, term []byte) float32 {
	match, known := f.matches[number][string(term)]
	if !known {
		text := string(term)
		match = float32(word.Match(text))
		f.matches[number][text] = match
	}
	return match
}

// merge returns how many postings there were.
func (f *finder) merge(postings index.Postings, match float32) (count int) {
	for entry, use := range postings.All {
		h := &f.merged[entry]
		f.marked[entry/64] |= 1 << (entry % 64)
		if match > terms.Partial {
			h.text += match * float32(use.Count())
			f.whole[entry/64] |= 1 << (entry % 64)
		} else if use.Count() > 0 {
			h.text = max(h.text, match) // many parts never add up to the whole word
		}
		if use&index.InHeading != 0 {
			h.heading = max(h.heading, match)
		}
		if use&index.InLabel != 0 {
			h.label = max(h.label, match)
		}
		count++
	}
	return count
}

// collect empties the buffers into a list, without the entries of files that have changed.
func (f *finder) collect(s *shelf, most int) found {
	if most == 0 {
		return found{}
	}
	all := found{hits: make([]hit, 0, min(most, s.Len()))}
	run := int32(0)
	for block, marks := range f.marked {
		for ; marks != 0; marks &= marks - 1 {
			bit := bits.TrailingZeros64(marks)
			entry := int32(block*64 + bit)
			h := f.merged[entry]
			f.merged[entry] = hit{}
			for s.Runs[run].End <= entry {
				run++
			}
			if s.files[run] == nil {
				continue
			}
			if len(all.hits) == 0 || all.hits[len(all.hits)-1].run != run {
				all.runs++
			}
			if h.label > terms.Partial {
				all.labels++
			}
			all.whole += int(f.whole[block] >> bit & 1)
			h.entry = entry
			h.run = run
			all.hits = append(all.hits, h)
		}
	}
	clear(f.marked)
	clear(f.whole)
	return all
}

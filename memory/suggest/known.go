package suggest

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"familiar/memory"
	"familiar/memory/language"
	"familiar/memory/notes"
	"familiar/memory/terms"
	"familiar/model"
)

// Known reads what a workspace already says: its loaded memory, its identity files, and
// as many topic files as can be compared quickly. A file that cannot be read says nothing.
func Known(l notes.Layout) []memory.Entry {
	const topicBytes = 768 << 10
	identity := []string{model.UserFile, model.SoulFile, model.IdentityFile, model.AgentsFile, "TOOLS.md"}
	var files []string
	var contents [][]byte
	left := topicBytes
	for _, file := range slices.Concat(l.Files(), identity) {
		if l.IsTopic(file) && left <= 0 || slices.Contains(files, file) {
			continue
		}
		content, _ := notes.Read(l.Workspace, file)
		if l.IsTopic(file) {
			content = content[:min(len(content), left)]
			left -= len(content)
		}
		files = append(files, file)
		contents = append(contents, content)
	}
	entries := make([][]memory.Entry, len(files))
	memory.ForEach(len(files), func(i int) { entries[i] = l.Parse(files[i], contents[i]).Entries })
	return slices.Concat(entries...)
}

// bag is the roots of a text's telling words, as sorted numbers from a vocabulary.
type bag []int

// vocabulary numbers the roots. A stop word has the number zero.
type vocabulary struct{ terms, roots map[string]int }

func (v vocabulary) bagOf(text string) bag {
	const mostBytes = 2000
	var b bag
	for token := range terms.Split(text[:min(len(text), mostBytes)]) {
		number, seen := v.terms[string(token.Term)]
		if !seen {
			number = v.add(string(token.Term))
		}
		if number > 0 && !token.Part {
			b = append(b, number)
		}
	}
	slices.Sort(b)
	return slices.Compact(b)
}

func (v vocabulary) add(term string) int {
	number := 0
	if len(term) > 1 && !terms.IsStop(term) {
		root := terms.Root(term)
		if v.roots[root] == 0 {
			v.roots[root] = len(v.roots) + 1
		}
		number = v.roots[root]
	}
	v.terms[term] = number
	return number
}

func (b bag) shared(other bag) (count int) {
	for _, root := range b {
		if _, ok := slices.BinarySearch(other, root); ok {
			count++
		}
	}
	return count
}

// shelf finds, among many texts, the one that holds most of another.
type shelf struct {
	bags    []bag
	holders map[int][]int
	// sums is scratch space, with one number for each text.
	sums []float64
}

func newShelf(bags []bag) *shelf {
	s := &shelf{bags: bags, holders: map[int][]int{}, sums: make([]float64, len(bags))}
	for i, b := range bags {
		for _, root := range b {
			s.holders[root] = append(s.holders[root], i)
		}
	}
	return s
}

// nearest returns the text, other than except, that holds the largest share of b, or -1. Rare roots count most.
func (s *shelf) nearest(b bag, except int) (at int, share float64) {
	// A root in more texts than this tells none of them apart.
	const mostHolders = 200
	whole := 1.0
	var touched []int
	for _, root := range b {
		holders := s.holders[root]
		if len(holders) > mostHolders {
			continue
		}
		rarity := math.Log(float64(len(s.bags)+50) / float64(len(holders)+2))
		whole += rarity
		for _, i := range holders {
			s.sums[i] += rarity
		}
		touched = append(touched, holders...)
	}
	at = -1
	for _, i := range touched {
		if i != except && s.sums[i]/whole > share {
			at = i
			share = s.sums[i] / whole
		}
		s.sums[i] = 0
	}
	return at, share
}

// familiarity is the share of b's roots that any text has.
func (s *shelf) familiarity(b bag) float64 {
	count := 0.0
	for _, root := range b {
		if len(s.holders[root]) > 0 {
			count++
		}
	}
	return count / float64(len(b)+1)
}

// likeness says, from 0 to 1, how much of an entry is said elsewhere.
type likeness struct {
	// note, section and anywhere are its share in one known note, in one known section, and in all of them.
	note, section, anywhere float64
	// heading is the share of its heading in one known section.
	heading float64
	// echo is its share in another section of the logs.
	echo float64
	// restates means that a note says the same, and changes that it is close to one but says otherwise.
	restates, changes bool
}

// compare holds each candidate against what is known, and against the other sections of the logs.
func compare(candidates []*candidate, known []memory.Entry) {
	v := vocabulary{terms: map[string]int{}, roots: map[string]int{}}
	bags := make([]bag, len(known))
	var knownSections, logged sectionBags
	for i := range known {
		bags[i] = v.bagOf(known[i].Text)
		knownSections.add(&known[i], bags[i], v)
	}
	own := make([]int, len(candidates))
	for i, c := range candidates {
		c.bag = v.bagOf(c.entry.Text)
		own[i] = logged.add(c.entry, c.bag, v)
	}
	byNote := newShelf(bags)
	bySection := newShelf(knownSections.bags)
	byLog := newShelf(logged.bags)
	for i, c := range candidates {
		var at int
		if at, c.like.note = byNote.nearest(c.bag, -1); at >= 0 {
			c.holdAgainst(known[at].Text, bags[at])
		}
		_, c.like.section = bySection.nearest(c.bag, -1)
		_, c.like.heading = bySection.nearest(v.bagOf(c.entry.Heading), -1)
		_, c.like.echo = byLog.nearest(c.bag, own[i])
		c.like.anywhere = bySection.familiarity(c.bag)
	}
}

// holdAgainst decides whether the entry restates the note that is nearest to it, or changes it.
func (c *candidate) holdAgainst(note string, roots bag) {
	const mostlySaid = 0.6
	shared := c.bag.shared(roots)
	if shared < 2 || 3*shared < len(roots) && c.like.note < mostlySaid {
		return
	}
	folded := language.Fold(note)
	if shared == len(c.bag) && language.Words(folded) == language.Words(c.folded) {
		c.like.restates = true
		return
	}
	enough := 0.5
	if said, _ := language.CuesIn(folded); said&c.said&language.CueRule != 0 {
		enough = 0.35 // two rules about the same things
	}
	holdsNote := shared >= 3 && float64(shared) >= enough*float64(len(roots)) && 5*shared >= len(c.bag)
	if !holdsNote && c.like.note < mostlySaid && 3*shared < 2*len(roots) {
		return
	}
	figures := strings.FieldsFunc(c.body(), func(r rune) bool { return !unicode.IsDigit(r) })
	otherFigure := strings.ContainsFunc(folded, unicode.IsDigit) &&
		slices.ContainsFunc(figures, func(figure string) bool { return !strings.Contains(folded, figure) })
	overturns := c.said&(language.CueCorrection|language.CueDecision) != 0 && shared < min(len(roots), len(c.bag))
	c.like.changes = otherFigure || overturns || denies(c.opening()) != denies(folded)
	c.like.restates = !c.like.changes && (holdsNote || c.like.note >= mostlySaid)
}

func denies(text string) bool {
	for token := range terms.Split(text) {
		if language.Denies(string(token.Term)) {
			return true
		}
	}
	return false
}

// sectionBags gathers the roots of each section, heading included, from entries in reading order.
type sectionBags struct {
	bags []bag
	last *memory.Entry
	size int
}

// add returns the number of the entry's section. A long one counts as several.
func (s *sectionBags) add(e *memory.Entry, b bag, v vocabulary) int {
	const mostRoots = 150
	if s.last == nil || !sameSection(s.last, e) || s.size > mostRoots {
		s.bags = append(s.bags, v.bagOf(e.Heading))
		s.size = 0
	}
	s.last = e
	s.size += len(b)
	at := len(s.bags) - 1
	s.bags[at] = append(s.bags[at], b...)
	slices.Sort(s.bags[at])
	s.bags[at] = slices.Compact(s.bags[at])
	return at
}

func sameSection(a, b *memory.Entry) bool {
	return a.File == b.File && a.Day == b.Day && a.SectionLine == b.SectionLine
}

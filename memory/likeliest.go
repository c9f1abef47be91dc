package memory

import (
	"math"
	"slices"
	"strings"
)

// defaultSection takes what fits nowhere else.
const defaultSection = "Notes"

// Targets returns the names of the sections that a note can go to, in the file's order.
// The title is one only where entries are listed right below it.
func (d Document) Targets() []string {
	var names []string
	seen := map[string]bool{"": true}
	for i, s := range d.Sections {
		if !s.Machine && !seen[s.Name] && (i > 0 || s.Level > 1 || d.listsBelow(s.block)) {
			names, seen[s.Name] = append(names, s.Name), true
		}
	}
	return names
}

func (d Document) listsBelow(heading int) bool {
	below := d.blocks[heading+1:]
	at := slices.IndexFunc(below, func(b block) bool { return b.isHeading() || b.isItem() })
	return at >= 0 && below[at].isItem()
}

// Likeliest returns the section whose name and notes are most like text, else
// one for general notes, which may be new. It is empty for a list without headings.
func (d Document) Likeliest(text string) string {
	const leastFit = 0.12
	targets := d.Targets()
	switch {
	case len(targets) == 0 && d.listsBelow(-1):
		return ""
	case len(targets) == 1 && targets[0] == d.Sections[0].Name && d.Sections[0].Level == 1:
		return targets[0]
	}
	wanted, folded := gramsOf(text), fold(text)
	said, _ := cuesIn(folded)
	fits := d.fits(wanted)
	best, bestFit := "", leastFit
	for _, name := range targets {
		fit, title := fits[name], gramsOf(topic(name))
		if share := float64(title.shared(wanted)) / float64(max(len(title), 1)); share >= 0.5 {
			fit += 0.6 * share * share
		}
		if headingCues(fold(name))&said != 0 {
			fit += 0.3
		}
		if containsShape(name, "0000-00") { // a dated section is about its own day
			fit /= 2
		}
		if fit > bestFit {
			best, bestFit = name, fit
		}
	}
	if best != "" {
		return best
	}
	if at := slices.IndexFunc(targets, isGeneralHeading); at >= 0 {
		return targets[at]
	}
	return defaultSection
}

// fits returns, for each section, how well its closest note matches, with rare grams counting most.
func (d Document) fits(wanted grams) map[string]float64 {
	shared, uses := make([][]int, len(d.Notes)), make([]int, len(wanted))
	sizes := make([]int, len(d.Notes))
	for i, n := range d.Notes {
		set := gramsOf(n.Text)
		sizes[i] = len(set)
		for _, gram := range set {
			if at, ok := slices.BinarySearch(wanted, gram); ok {
				shared[i] = append(shared[i], at)
				uses[at]++
			}
		}
	}
	fits, notes := map[string]float64{}, float64(len(d.Notes)+1)
	for i, n := range d.Notes {
		sum := 0.0
		for _, at := range shared[i] {
			sum += math.Log(notes/float64(uses[at])) / math.Log(notes)
		}
		fits[n.Section] = max(fits[n.Section], sum/math.Sqrt(float64(max(sizes[i]*len(wanted), 1))))
	}
	return fits
}

// generalHeadings name no subject.
const generalHeadings = "|notes|note|misc|miscellaneous|general|other|facts|key facts|important|summary|log|daily log|daily notes|" +
	"session|session notes|session summary|conversation summary|events|today|morning|afternoon|evening|night|later|updates|update|" +
	"this morning|this afternoon|this evening|tonight|overnight|midday|earlier|" +
	"details|context|what happened|remember|to remember|things to remember|memory|long term memory|" +
	"notizen|sonstiges|notas|заметки|разное|笔记|其他|备注|记录|メモ|その他|"

func isGeneralHeading(title string) bool {
	return strings.Contains(generalHeadings, "|"+words(title)+"|")
}

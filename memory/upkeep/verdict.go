package upkeep

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"familiar/memory/language"
)

// laterLine is a clause of a log.
type laterLine struct {
	clause
	signs  sign
	weight float64
	// names are what it sets in backticks: a program, a table or a file.
	names []string
	// outcome is what it says that something has changed to.
	outcome clause
	// freshness is 1 on the last day that has a log, and falls with age: a note with no date is
	// likelier to have been written after an old line.
	freshness float64
}

func laterLineOf(line clause, weights *rarity, daysOld float64) laterLine {
	const fortnight, shortestName = 14, 6
	l := laterLine{clause: line, weight: weights.sum(line.words), signs: line.signs()}
	l.freshness = 0.6 + 0.4*math.Exp(-daysOld/fortnight)
	for i, part := range strings.Split(line.text, "`") {
		if i%2 == 1 && len(part) >= shortestName {
			l.names = append(l.names, part)
		}
	}
	if l.signs&signChanged != 0 {
		l.outcome = clauseOf(outcomeIn(language.Fold(line.text)))
	}
	return l
}

// verdict is how likely a line is to change a claim, and why.
type verdict struct {
	score float64
	// reason is what the line does, as in "gives another figure".
	reason string
	ends   bool
}

// repeats reports whether the line says what the claim does. shared is the weight of their common words.
func (l *laterLine) repeats(c *claim, shared float64) bool {
	const most, leastWeight = 0.8, 1.5
	lacks := func(f figure) bool { return !l.hasFigure(f.value) }
	return shared >= leastWeight && shared >= most*c.weight && l.signs&^signDone == c.signs&^signDone &&
		len(l.shifts) <= len(c.shifts) && !slices.ContainsFunc(c.figures, lacks)
}

// judge multiplies how surely the line says otherwise than the claim by how surely the two are about one thing.
func (l *laterLine) judge(c *claim, shared float64) verdict {
	var v verdict
	doubt := 1.0
	note := func(holds bool, strength float64, reason string) {
		if holds {
			doubt *= 1 - strength
			v.reason = cmp.Or(v.reason, reason)
		}
	}
	news := l.signs &^ c.signs
	shifts := l.shiftsFigureOf(c)
	note(shifts, 0.9, "changes one of its figures")
	note(news&signEnded != 0 && c.signs&signDenied == 0, 0.6, "says that this has ended")
	v.ends = v.reason != "" && news&signEnded != 0 && l.signs&signChanged == 0 && len(l.shifts) == 0
	note(l.givesOtherFigure(c), 0.55, "gives another figure")
	note(news&signChanged != 0 && l.addsTo(c), 0.55, "says that this has changed")
	note(c.signs&signOpen != 0 && news&signDone != 0, 0.6, "says that this is settled")
	note((l.signs^c.signs)&signDenied != 0 && news&signEnded == 0, 0.2, "may say the opposite")
	if v.reason == "" {
		return v
	}
	sameSubject := l.sameSubject(c, shared)
	if shifts {
		sameSubject = max(sameSubject, 0.7)
	}
	v.score = sameSubject * (1 - doubt) * l.freshness
	return v
}

func (l *laterLine) sameSubject(c *claim, shared float64) float64 {
	// ampleWeight is that of about three uncommon words.
	const ampleWeight = 1.8
	ofLine := math.Sqrt(math.Sqrt(shared / l.weight))
	same := math.Sqrt(shared/c.weight) * ofLine * min(1, shared/ampleWeight)
	if !slices.ContainsFunc(c.rarest, l.hasWord) {
		same *= 0.75
	}
	lacks := func(word string) bool { return !l.hasWord(word) }
	if len(c.label) > 1 && 3*shared >= l.weight && !slices.ContainsFunc(c.label, lacks) {
		same = max(same, 0.8)
	}
	if slices.ContainsFunc(l.names, func(name string) bool { return strings.Contains(c.text, name) }) {
		same = max(min(1, 1.2*same), 0.6*ofLine)
	}
	return same
}

// addsTo reports whether the change leads to something that the note lacks, and so is not the note's own source.
func (l *laterLine) addsTo(c *claim) bool {
	whole := c.subject.whole
	said := l.outcome
	if len(said.words)+len(said.figures) == 0 {
		said = l.clause
	}
	own := 0
	for _, word := range said.words {
		if !whole.hasWord(word) {
			own++
		}
	}
	isNew := func(f figure) bool { return !whole.hasFigure(f.value) }
	return 3*own > len(said.words) || slices.ContainsFunc(said.figures, isNew)
}

// shiftsFigureOf reports whether an arrow leads from one of the claim's figures to one that the note lacks.
func (l *laterLine) shiftsFigureOf(c *claim) bool {
	return slices.ContainsFunc(l.shifts, func(s shift) bool {
		isOld := func(f figure) bool {
			return f.value == s.from && (slices.Contains(l.figures, f) && f.label != "" || strings.Count(f.value, ".") > 1)
		}
		return slices.ContainsFunc(c.figures, isOld) && l.hasFigure(s.to) && !c.subject.whole.hasFigure(s.to)
	})
}

// givesOtherFigure reports whether the two put different figures after one word.
func (l *laterLine) givesOtherFigure(c *claim) bool {
	for _, old := range c.figures {
		differs := func(f figure) bool { return f.label == old.label && !c.subject.whole.hasFigure(f.value) }
		if old.label != "" && !l.hasFigure(old.value) && slices.ContainsFunc(l.figures, differs) {
			return true
		}
	}
	return false
}

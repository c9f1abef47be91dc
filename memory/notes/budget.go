package notes

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf16"

	"familiar/model"
	"familiar/model/mdscan"
	"familiar/model/openclaw"
)

// Units returns the length of text as JavaScript counts it, in UTF-16 units.
func Units(text string) int {
	units := 0
	for _, r := range text {
		units += utf16.RuneLen(r)
	}
	return units
}

func loadedUnits(text string) int { return Units(strings.TrimRightFunc(text, unicode.IsSpace)) }

// Budget is how much of MEMORY.md the agent loads.
type Budget struct {
	Used  int `json:"used"`
	Limit int `json:"limit"`
	// FirstLost and LastLost bound the lines that it does not get whole; zero if all fits.
	FirstLost int `json:"first_lost_line,omitempty"`
	LastLost  int `json:"last_lost_line,omitempty"`
}

// BudgetOf holds a file against an allowance, or against the default one if that has no limit.
// Where the middle is dropped, OpenClaw's notice of the cut takes part of the limit.
func BudgetOf(doc []byte, allowance model.Allowance) Budget {
	if allowance.Limit <= 0 {
		allowance = model.DefaultAllowance()
	}
	limit := allowance.Limit
	text := strings.TrimRightFunc(mdscan.WithoutLoneReturns(model.Text(doc)), unicode.IsSpace)
	b := Budget{Used: Units(text), Limit: limit}
	if b.Used <= limit {
		return b
	}
	from := limit
	to := b.Used
	if allowance.DropsMiddle {
		cut := openclaw.CutOf(model.MemoryFile, b.Used, limit)
		from = cut.Head
		to = b.Used - cut.Tail
	}
	number := 0
	at := 0
	for line := range strings.Lines(text) {
		number++
		if at < to && at+Units(mdscan.TrimEnd(line)) > from {
			b.FirstLost = cmp.Or(b.FirstLost, number)
			b.LastLost = number
		}
		at += Units(line)
	}
	return b
}

// Outside reports whether any line from first to last is lost.
func (b Budget) Outside(first, last int) bool {
	return b.FirstLost > 0 && first <= b.LastLost && last >= b.FirstLost
}

// Percent returns the share of the limit that is used; it is over 100 as soon as anything is lost.
func (b Budget) Percent() int {
	percent := b.Used * 100 / max(b.Limit, 1)
	if b.Used > b.Limit {
		return max(percent, 101)
	}
	return percent
}

// Cost returns how many units of the budget an edit takes; negative if it frees some.
func Cost(before, after []byte) int {
	return loadedUnits(model.Text(after)) - loadedUnits(model.Text(before))
}

package notes

import (
	"cmp"
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"familiar/memory/blocks"
	"familiar/model"
	"familiar/model/mdscan"
	"familiar/model/openclaw"
	"familiar/model/words"
)

func loadedUnits(text string) int { return words.Units(strings.TrimRightFunc(text, unicode.IsSpace)) }

// Budget is how much of a kept file the agent loads.
type Budget struct {
	// Used and Limit are in Unit: of two limits, the one that is nearer. A Limit of zero is no limit.
	Used  int        `json:"used"`
	Limit int        `json:"limit"`
	Unit  model.Unit `json:"unit"`
	// FirstLost and LastLost bound the lines that it does not get whole; zero if all fits.
	FirstLost int `json:"first_lost_line,omitempty"`
	LastLost  int `json:"last_lost_line,omitempty"`
}

// BudgetOf holds a file against an allowance, or against the default one if that is zero.
// Where the middle is dropped, OpenClaw's notice of the cut takes part of the limit.
func BudgetOf(doc []byte, allowance model.Allowance) Budget {
	if allowance.Limit <= 0 && !allowance.Whole {
		allowance = model.DefaultAllowance()
	}
	text := strings.TrimRightFunc(mdscan.WithoutLoneReturns(model.Text(doc)), unicode.IsSpace)
	lines := countedLines(text, allowance.Lines > 0)
	b := Budget{Limit: allowance.Limit, Unit: cmp.Or(allowance.Unit, model.CodeUnits)}
	count := 0
	for _, line := range lines {
		b.Used += Size(line, b.Unit)
		count++
	}
	if !allowance.Whole {
		b.findLost(lines, allowance)
	}
	if allowance.Lines > 0 && count*b.Limit > b.Used*allowance.Lines {
		b.Used = count
		b.Limit = allowance.Lines
		b.Unit = model.Lines
	}
	return b
}

func (b *Budget) findLost(lines iter.Seq2[int, string], allowance model.Allowance) {
	from := b.Limit
	to := b.Used
	switch {
	case !allowance.DropsMiddle || b.Used <= b.Limit:
	case b.Unit == model.Bytes: // Codex keeps as much of the end as of the start
		from = b.Limit / 2
		to = b.Used - from
	default:
		cut := openclaw.CutOf(model.MemoryFile, b.Used, b.Limit)
		from = cut.Head
		to = b.Used - cut.Tail
	}
	at := 0
	count := 0
	for number, line := range lines {
		count++
		isPastLines := allowance.Lines > 0 && count > allowance.Lines
		if isPastLines || at < to && at+Size(mdscan.TrimEnd(line), b.Unit) > from {
			b.FirstLost = cmp.Or(b.FirstLost, number)
			b.LastLost = number
		}
		at += Size(line, b.Unit)
	}
}

// Size returns the length of text in a unit of a budget.
func Size(text string, unit model.Unit) int {
	switch unit {
	case model.Lines:
		return strings.Count(text, "\n")
	case model.Bytes:
		return len(text)
	case model.Characters: // Python reads "\r\n" as one
		return utf8.RuneCountInString(text) - strings.Count(text, "\r\n")
	default:
		return words.Units(text)
	}
}

// countedLines yields lines with their numbers. With strip, it leaves out front matter and comments,
// and the blank lines after them.
func countedLines(text string, strip bool) iter.Seq2[int, string] {
	var parsed []blocks.Block
	if strip {
		parsed = blocks.Parse(text, false)
	}
	return func(yield func(int, string) bool) {
		ahead := parsed
		isLeftOut := strip
		number := 0
		at := 0
		for line := range strings.Lines(text) {
			number++
			for ; len(ahead) > 0 && ahead[0].Start <= at; ahead = ahead[1:] {
				isLeftOut = ahead[0].Kind == blocks.FrontMatter || ahead[0].Kind == blocks.Comment
			}
			if !isLeftOut && !yield(number, line) {
				return
			}
			at += len(line)
		}
	}
}

// Outside reports whether any line from first to last is lost.
func (b Budget) Outside(first, last int) bool {
	return b.FirstLost > 0 && first <= b.LastLost && last >= b.FirstLost
}

// Percent returns the share of the limit that is used; it is over 100 as soon as anything is lost.
func (b Budget) Percent() int {
	if b.Limit == 0 {
		return 0
	}
	percent := b.Used * 100 / b.Limit
	if b.Used > b.Limit {
		return max(percent, 101)
	}
	return percent
}

// Cost returns how many units of the budget an edit takes; negative if it frees some.
func Cost(before, after []byte) int {
	return loadedUnits(model.Text(after)) - loadedUnits(model.Text(before))
}

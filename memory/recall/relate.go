package recall

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"familiar/memory/index"
	"familiar/memory/language"
	"familiar/memory/terms"
	"familiar/model/mdscan"
)

const (
	// mostRelated is how many of the first results are compared with each other.
	mostRelated = 50
	// mostCompared is how many bytes of each are.
	mostCompared = 1 << 10
	// sameSubject is the share of the shorter entry's words that two about one thing have in common.
	sameSubject = 0.6
	// sameWords is the share of the longer entry's words that two which say the same have in common.
	sameWords = 0.7
	// comparedLetters lets the forms of a word count as one.
	comparedLetters = 5
)

// statement is what an entry says, for comparing it with another.
type statement struct {
	// words and figures are sorted sets.
	words, figures []string
	denies         bool
	// day is when it was last written at the latest.
	day index.Day
}

// relate moves a curated entry above a log that says the same, and points each entry to a later one that
// says otherwise.
func relate(results []Result, f files) []Result {
	first := results[:min(len(results), mostRelated)]
	said := make([]statement, len(first))
	for i := range first {
		said[i] = statementOf(&first[i], f.workspace)
	}
	for i := range first {
		for above := range i {
			if first[i].InMemory() && !first[above].InMemory() && said[i].agrees(said[above]) {
				first[i].Score = first[above].Score
				moveUp(first, i, above)
				moveUp(said, i, above)
				break
			}
		}
	}
	for i := range first {
		newest := said[i].day
		for other := range first {
			if !first[other].InMemory() && said[other].day > newest && said[i].differs(said[other]) {
				newest = said[other].day
				first[i].Newer = new(first[other].Entry)
			}
		}
	}
	return results
}

func moveUp[T any](list []T, from, to int) {
	moved := list[from]
	copy(list[to+1:], list[to:from])
	list[to] = moved
}

func statementOf(r *Result, workspace string) statement {
	s := statement{day: r.lastDay}
	if r.InMemory() && s.day == 0 {
		// A note that no log repeats has no date, but it is no newer than its file.
		s.day = index.DayOf(time.Now().Format(time.DateOnly))
		if info, err := os.Stat(filepath.Join(workspace, r.File)); err == nil {
			s.day = index.DayOf(info.ModTime().Format(time.DateOnly))
		}
	}
	for token := range terms.Split(r.Text[:min(len(r.Text), mostCompared)]) {
		switch word := string(token.Term); {
		case token.Part:
		case language.Denies(word):
			s.denies = true
		case slices.ContainsFunc(token.Term, mdscan.IsDigit):
			s.figures = append(s.figures, word)
		case !terms.IsStop(word):
			letters := []rune(word)
			s.words = append(s.words, string(letters[:min(len(letters), comparedLetters)]))
		}
	}
	slices.Sort(s.words)
	slices.Sort(s.figures)
	s.words = slices.Compact(s.words)
	s.figures = slices.Compact(s.figures)
	return s
}

func shared(a, b []string) (count int) {
	for len(a) > 0 && len(b) > 0 {
		order := strings.Compare(a[0], b[0])
		if order == 0 {
			count++
		}
		if order <= 0 {
			a = a[1:]
		}
		if order >= 0 {
			b = b[1:]
		}
	}
	return count
}

// eachHasItsOwn reports whether neither set holds all of the other.
func eachHasItsOwn(a, b []string) bool { return shared(a, b) < min(len(a), len(b)) }

// differs is true of two entries about one thing, of which one denies it, or each has a word or a figure of its own.
func (s statement) differs(other statement) bool {
	common := shared(s.words, other.words)
	fewer := min(len(s.words), len(other.words))
	if common < 2 || float64(common) < sameSubject*float64(fewer) || max(len(s.words), len(other.words)) > 4*common {
		return false
	}
	return s.denies != other.denies || common < fewer || eachHasItsOwn(s.figures, other.figures)
}

func (s statement) agrees(other statement) bool {
	common := shared(s.words, other.words)
	isMost := float64(common) >= sameWords*float64(max(len(s.words), len(other.words)))
	return common > 0 && isMost && s.denies == other.denies && !eachHasItsOwn(s.figures, other.figures)
}

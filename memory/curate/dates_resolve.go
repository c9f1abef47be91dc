package curate

import (
	"slices"
	"strings"
	"unicode/utf8"

	"familiar/memory"
	"familiar/memory/language"
	"familiar/memory/notes"
	"familiar/model"
	"familiar/model/mdscan"
	"familiar/model/words"
)

// RelativeDates finds the words in a promotion's text whose meaning depends on
// a log's day, in order. Each counts from the day of the source that it came from.
func RelativeDates(text string, sources []memory.Entry) []RelativeDate {
	if len(sources) == 0 {
		return nil
	}
	found := findRelativeDates(text, sources[0].Day)
	if len(found) == 0 || !slices.ContainsFunc(sources, func(e memory.Entry) bool { return e.Day != sources[0].Day }) {
		return found
	}
	said := map[string][]*mention{}
	var wholes []*mention
	for _, e := range sources {
		whole := &mention{day: e.Day, entry: termSet(e.Heading + "\n" + e.Text)}
		wholes = append(wholes, whole)
		for _, part := range []string{e.Heading, e.Text} {
			for _, date := range findRelativeDates(part, e.Day) {
				before, after := clauseAround(part, date)
				m := &mention{day: e.Day, entry: whole.entry, clause: termSet(before + " " + after)}
				said[language.Fold(date.Word)] = append(said[language.Fold(date.Word)], m)
			}
		}
	}
	uses := map[string]int{}
	for _, date := range found {
		uses[language.Fold(date.Word)]++
	}
	for i, date := range found {
		word := language.Fold(date.Word)
		candidates := said[word]
		if len(candidates) == 0 { // the person's own word, about one of the entries
			candidates = wholes
		}
		best := closest(candidates, nearness(clauseAround(text, date)))
		// Where the words do not tell, and none was left out, they are in their sources' order.
		if uses[word] == len(said[word]) {
			next := max(slices.IndexFunc(best, func(m *mention) bool { return !m.taken }), 0)
			best = best[next : next+1]
			best[0].taken = true
		}
		found[i] = date.countedFrom(best)
	}
	return found
}

// ResolveDates returns a promotion's text with each relative date replaced by the one that it means.
func ResolveDates(text string, sources []memory.Entry) (string, error) {
	// The draft says once what two days logged in the same words, though they mean two dates.
	if words.OneLine(text) == words.OneLine(notes.Readable(Draft(sources...))) {
		return notes.Readable(Draft(withDatesResolved(sources)...)), nil
	}
	dates := RelativeDates(text, sources)
	if at := slices.IndexFunc(dates, func(d RelativeDate) bool { return d.Unsure }); at >= 0 {
		return "", model.Errorf("%q could mean %s, since the entries are of different days", dates[at].Word, dates[at].Date).
			WithHint("write the date that you mean in its place")
	}
	return replaceDates(text, dates), nil
}

// DatedDraft returns an entry's draft with dates in place of words such as "tomorrow". It leaves
// "on Friday" alone: that may mean every Friday, and only the person can say.
func DatedDraft(e memory.Entry) string {
	text := Draft(e)
	sure := slices.DeleteFunc(findRelativeDates(text, e.Day), func(d RelativeDate) bool { return d.relative.eitherWay })
	return replaceDates(text, sure)
}

func withDatesResolved(entries []memory.Entry) []memory.Entry {
	entries = slices.Clone(entries)
	for i, e := range entries {
		entries[i].Heading = replaceDates(e.Heading, findRelativeDates(e.Heading, e.Day))
		entries[i].Text = replaceDates(e.Text, findRelativeDates(e.Text, e.Day))
	}
	return entries
}

// mention is a place in a source that a relative date may have come from, with the terms around it.
type mention struct {
	day           string
	clause, entry map[string]bool
	taken         bool
}

func (d RelativeDate) countedFrom(mentions []*mention) RelativeDate {
	var dates []string
	for _, m := range mentions {
		if date := d.relative.from(m.day); date != "" && !slices.Contains(dates, date) {
			dates = append(dates, date)
		}
	}
	d.Date = strings.Join(dates, " or ")
	d.Unsure = len(dates) > 1
	return d
}

// weightedTerm counts for more the nearer it stands to a date.
type weightedTerm struct {
	term   string
	weight int
}

// closest returns the mentions that share the most with the terms around a date.
func closest(mentions []*mention, near []weightedTerm) []*mention {
	var best []*mention
	most := 0
	for _, m := range mentions {
		score := 0
		for _, t := range near {
			if m.clause[t.term] {
				score += t.weight
			}
			if m.entry[t.term] {
				score += t.weight
			}
		}
		if score > most {
			best = nil
			most = score
		}
		if score == most {
			best = append(best, m)
		}
	}
	return best
}

func nearness(before, after string) []weightedTerm {
	const nearest = 1000
	backwards := termsIn(before)
	slices.Reverse(backwards)
	var near []weightedTerm
	for i, term := range backwards {
		near = append(near, weightedTerm{term, nearest / (2*i + 2)})
	}
	for i, term := range termsIn(after) {
		near = append(near, weightedTerm{term, nearest / (2*i + 3)})
	}
	return near
}

// clauseAround returns the rest of the clause that holds a date.
func clauseAround(text string, date RelativeDate) (before, after string) {
	const stops, reach = ";.,!?\n；。，、！？", 200
	before = text[max(date.Start-reach, 0):date.Start]
	after = text[date.End:min(date.End+reach, len(text))]
	if at := strings.LastIndexAny(before, stops); at >= 0 {
		before = before[at:]
	}
	if at := strings.IndexAny(after, stops); at >= 0 {
		after = after[:at]
	}
	return before, after
}

// termsIn returns the words that say what a text is about, and pairs of characters for a script without spaces.
func termsIn(text string) []string {
	const stem = 5
	filler := strings.Fields("the and was were for with will has had have are but then that this " +
		"der die das und ist war les los las que")
	var terms []string
	for word := range strings.FieldsFuncSeq(language.Fold(text), func(r rune) bool { return !mdscan.IsWordRune(r) }) {
		letters := []rune(word)
		last, _ := utf8.DecodeLastRuneInString(word)
		switch {
		case last >= utf8.RuneSelf && !language.IsSpacedLetter(last):
			for i := range len(letters) - 1 {
				terms = append(terms, string(letters[i:i+2]))
			}
		case len(letters) > 2 && !slices.Contains(filler, word):
			terms = append(terms, string(letters[:min(len(letters), stem)]))
		}
	}
	return terms
}

func termSet(text string) map[string]bool {
	set := map[string]bool{}
	for _, term := range termsIn(text) {
		set[term] = true
	}
	return set
}

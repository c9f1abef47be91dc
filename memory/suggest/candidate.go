package suggest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"familiar/memory"
	"familiar/memory/blocks"
	"familiar/memory/language"
	"familiar/model"
	"familiar/model/wordlist"
)

// maxCueBytes is how much of a long entry is read for cues.
const maxCueBytes = 600

// candidate is an entry being ranked.
type candidate struct {
	entry *memory.Entry
	// folded and heading are its text and its heading, after [language.Fold].
	folded, heading string
	bag             bag
	// said and hinted are the cues of its text, filed those of its heading.
	said, hinted, filed language.Cue
	// standing runs from -1, for a report of an event, to 1, for a statement of how things are.
	standing float64
	// routine and routineSection say, from 0 to 1, how much of its wording, and of
	// all the wording under its heading, is logged day after day.
	routine, routineSection         float64
	like                            likeness
	namesPerson, headingNamesPerson bool
	section                         *section
	// place is its number in its section, from 0.
	place, dayEntries int
	score             float64
}

// section sums up the candidates under one heading.
type section struct {
	members                                []*candidate
	entries                                int
	telling, standing, known, knownSection float64
	namesPerson, restates                  bool
}

// opening is as much of the text as is weighed.
func (c *candidate) opening() string { return c.folded[:min(len(c.folded), maxCueBytes)] }

// body leaves out a time at the start, which says only when the entry was logged.
func (c *candidate) body() string {
	return strings.TrimLeftFunc(c.opening(), func(r rune) bool { return !unicode.IsLetter(r) })
}

// candidatesOf returns the entries in reading order, the newest day first.
func candidatesOf(entries []memory.Entry) []*candidate {
	candidates := make([]*candidate, len(entries))
	memory.ForEach(len(entries), func(i int) {
		e := &entries[i]
		candidates[i] = &candidate{entry: e, folded: language.Fold(e.Text), heading: language.Fold(e.Heading)}
	})
	slices.SortStableFunc(candidates, inReadingOrder)
	return candidates
}

func inReadingOrder(a, b *candidate) int {
	return cmp.Or(cmp.Compare(b.entry.Day, a.entry.Day), cmp.Compare(a.entry.File, b.entry.File),
		a.entry.Line-b.entry.Line)
}

// study finds all that the signals need.
func study(in Input) []*candidate {
	candidates := candidatesOf(in.Entries)
	all := slices.Concat(candidates, candidatesOf(in.Earlier))
	slices.SortStableFunc(all, inReadingOrder)
	weighRoutine(all)
	person := namesOfPerson(in.Known)
	memory.ForEach(len(candidates), func(i int) { candidates[i].read(person) })
	compare(candidates, in.Known)
	days := map[string]int{}
	for _, c := range all {
		days[c.entry.Day]++
	}
	for i, c := range candidates {
		c.dayEntries = days[c.entry.Day]
		c.section = &section{}
		if i > 0 && sameSection(candidates[i-1].entry, c.entry) {
			c.section = candidates[i-1].section
		}
		c.section.add(c)
	}
	return candidates
}

func (s *section) add(c *candidate) {
	c.place = s.entries
	s.members = append(s.members, c)
	s.entries++
	s.standing += c.standing
	s.known += c.like.note
	s.knownSection += c.like.section
	s.restates = s.restates || c.like.restates
	s.namesPerson = s.namesPerson || c.namesPerson
	if (c.said|c.hinted)&language.CuesOfWorth != 0 {
		s.telling++
	}
}

// read finds what the entry's own words show.
func (c *candidate) read(person []string) {
	c.filed = language.HeadingCues(c.heading)
	c.said, c.hinted = language.CuesIn(strings.ReplaceAll(c.opening(), "*", ""))
	if language.AsksToRemember(c.entry.Text) {
		c.said |= language.CueRemember
	}
	c.standing = standing(c.entry.Text[:min(len(c.entry.Text), maxCueBytes)])
	names := func(text string) bool {
		return slices.ContainsFunc(person, func(name string) bool {
			return language.IndexWord(text, name, 0, true) >= 0
		})
	}
	c.namesPerson = names(c.opening())
	c.headingNamesPerson = names(c.heading)
}

// namesOfPerson returns the folded words for the person: "user" in each language, and their names in USER.md.
func namesOfPerson(known []memory.Entry) []string {
	const labels = "name them nombre nome nom имя называть обращаться 名字 姓名 称呼 稱呼 名前 呼び方 이름"
	names := strings.Fields(language.Fold("user usuario nutzer utilisateur пользователь 用户 用戶 ユーザー 사용자"))
	for _, e := range known {
		label, value, _ := strings.Cut(language.Fold(e.Text), ":")
		said := strings.Fields(language.Words(label))
		called := strings.Fields(language.Words(value))
		if e.File == model.UserFile && len(said) > 0 && len(called) > 0 &&
			wordlist.Among(said[len(said)-1], language.Fold(labels)) {
			names = append(names, called[0])
		}
	}
	return names
}

// isUnfit is true of what cannot be a note whatever its score: a harness's notice,
// a fragment, a line that only points at another, and what is struck out or said already.
func (c *candidate) isUnfit() bool {
	const pointers = "this that these those it dies das esto eso isso ceci cela это"
	const verbs = "is was are were should must will can would ist soll es debe deve est doit надо нужно"
	said := strings.Fields(language.Words(c.body()))
	dangles := len(said) > 1 && len(c.bag) < 6 && wordlist.Among(said[0], pointers) && wordlist.Among(said[1], verbs)
	withdrawn := strings.HasPrefix(c.folded, "~~") || strings.HasSuffix(c.folded, "removed)")
	return c.like.restates || len(c.bag) < 2 || dangles || withdrawn || c.entry.Speaker == blocks.SpeakerSystem
}

// isBareEvent is true of a report of what happened, with nothing else to commend it.
func (c *candidate) isBareEvent() bool {
	commended := (c.said|c.hinted|c.filed)&language.CuesOfWorth != 0 || c.namesPerson || c.like.changes ||
		speaksOfChange(c.opening()) || strings.Contains(c.folded, "`")
	return c.standing < 0 && !commended
}

func (c *candidate) reasons(days int) []string {
	var reasons, guesses []string
	for _, r := range []struct {
		cue          language.Cue
		verb, object string
	}{
		{language.CueRemember, "ask", "to be remembered"},
		{language.CueCorrection, "correct", "something"},
		{language.CuePreference, "state", "a preference"},
		{language.CueDecision, "record", "a decision"},
		{language.CueLesson, "draw", "a lesson"},
		{language.CueRule, "set", "a standing rule"},
		{language.CueFact, "give", "a lasting fact"},
	} {
		switch {
		case c.said&r.cue != 0:
			reasons = append(reasons, r.verb+"s "+r.object)
		case c.filed&r.cue != 0:
			reasons = append(reasons, r.verb+"s "+r.object+", going by its heading")
		case c.hinted&r.cue != 0:
			guesses = append(guesses, "may "+r.verb+" "+r.object)
		}
	}
	if c.like.changes {
		reasons = append(reasons, "may change a note")
	}
	if len(reasons) == 0 && c.standing >= 0.25 {
		reasons = append(reasons, "reads as how things are, not as an event")
	}
	if len(reasons) == 0 {
		reasons = guesses
	}
	if days > 1 {
		reasons = append(reasons, fmt.Sprintf("comes up on %d days", days))
	}
	if len(reasons) == 0 {
		reasons = append(reasons, "is unlike the routine lines")
	}
	if c.entry.Speaker == blocks.SpeakerUser {
		reasons = append(reasons, "you said it yourself")
	}
	return reasons
}

package notes

import (
	"slices"
	"strings"
	"unicode"

	"familiar/memory/blocks"
	"familiar/memory/language"
	"familiar/model"
	"familiar/model/mdscan"
	"familiar/model/wordlist"
	"familiar/model/words"
)

// defaultSection takes what fits nowhere else, in a file in English or French.
const defaultSection = "Notes"

// Targets returns the names of the sections that a note can go to, in the file's order.
// The title is one only where entries are listed right below it.
func (d Document) Targets() []string {
	var names []string
	seen := map[string]bool{"": true}
	for i, s := range d.Sections {
		if !s.Machine && !seen[s.Name] && (i > 0 || s.Level > 1 || d.listsBelow(s.block)) {
			names = append(names, s.Name)
			seen[s.Name] = true
		}
	}
	return names
}

func (d Document) listsBelow(heading int) bool {
	below := d.blocks[heading+1:]
	at := slices.IndexFunc(below, func(b blocks.Block) bool { return b.IsHeading() || b.IsItem() })
	return at >= 0 && below[at].IsItem()
}

// Likeliest returns the section whose name and notes are most like text, else
// one for general notes, which may be new. It is empty for a list without headings.
func (d Document) Likeliest(text string) string {
	const leastFit, byCue = 0.18, 0.2
	targets := d.Targets()
	switch {
	case d.separated || len(targets) == 0 && d.listsBelow(-1):
		return ""
	case len(targets) == 0 && (d.file.isTopic || d.file.runtime == model.ClaudeCode):
		// A topic file has one subject, and an index is one list: neither needs a section.
		if len(d.Sections) == 0 {
			return ""
		}
		return d.Sections[0].Name
	case len(targets) == 1 && targets[0] == d.Sections[0].Name && d.Sections[0].Level == 1:
		return targets[0]
	}
	said, _ := language.CuesIn(language.Fold(text))
	fits := d.sectionGrams().fits(language.GramsOf(text))
	best := ""
	bestFit := leastFit
	for _, name := range targets {
		fit := fits[name]
		if language.HeadingCues(language.Fold(name))&said&language.CuesOfWorth != 0 {
			fit += byCue
		}
		if mdscan.ContainsShape(name, "0000-00") { // a dated section is about its own day
			fit /= 2
		}
		if fit > bestFit {
			best = name
			bestFit = fit
		}
	}
	if best != "" {
		return best
	}
	if at := slices.IndexFunc(targets, IsGeneralHeading); at >= 0 {
		return targets[at]
	}
	return notesHeading(d.Text + "\n" + text)
}

// notesHeading returns the word for "Notes" in the language that most of a text is in.
func notesHeading(text string) string {
	const sampleBytes, lettersToAWord = 8000, 3
	text = text[:min(len(text), sampleBytes)]
	letters := func(script *unicode.RangeTable) (count int) {
		for _, r := range text {
			if unicode.Is(script, r) {
				count++
			}
		}
		return count
	}
	kana := letters(unicode.Hiragana) + letters(unicode.Katakana)
	han := letters(unicode.Han)
	switch latin := letters(unicode.Latin); {
	case kana*10 > han && (kana+han)*lettersToAWord > latin:
		return "メモ"
	case han*lettersToAWord > latin:
		return "备注"
	case letters(unicode.Hangul)*lettersToAWord > latin:
		return "메모"
	case letters(unicode.Cyrillic)*2 > latin:
		return "Заметки"
	}
	best := defaultSection
	most := 1
	said := strings.Fields(language.Words(text))
	for _, l := range []struct{ heading, common string }{
		{defaultSection, "the and is of to for with not le les est et pour"},
		{"Notizen", "der das und ist nicht mit fur ein eine auf"},
		{"Notas", "el los las para por con com nao uma una del"},
	} {
		count := len(slices.DeleteFunc(slices.Clone(said), func(w string) bool { return !wordlist.Among(w, l.common) }))
		if count > most {
			best = l.heading
			most = count
		}
	}
	return best
}

// generalHeadings name no subject.
const generalHeadings = "|notes|note|misc|miscellaneous|general|other|facts|key facts|important|summary|" +
	"log|daily log|daily notes|session|session notes|session summary|conversation summary|" +
	"events|today|morning|afternoon|evening|night|later|updates|update|" +
	"this morning|this afternoon|this evening|tonight|overnight|midday|earlier|" +
	"details|context|what happened|remember|to remember|things to remember|memory|long term memory|" +
	"notizen|sonstiges|notas|заметки|разное|笔记|其他|备注|记录|メモ|その他|메모|"

// IsGeneralHeading is true of a heading that names no subject, such as "Notes".
func IsGeneralHeading(title string) bool {
	return strings.Contains(generalHeadings, "|"+language.Words(title)+"|")
}

// Topic returns a heading without its date, time, number and ornaments.
func Topic(title string) string {
	title = language.HeadingStamp().ReplaceAllString(title, "")
	emptyBrackets := strings.NewReplacer("()", "", "（）", "", "[]", "", "( )", "")
	title = strings.TrimFunc(words.OneLine(emptyBrackets.Replace(title)), isOrnament)
	if !strings.ContainsFunc(title, unicode.IsLetter) {
		return ""
	}
	return title[len(mdscan.ListMarker(title)):]
}

// isOrnament is true of what a heading can lose at either end, such as an emoji or a dash.
func isOrnament(r rune) bool {
	const emojiStyle, keycap = '\ufe0f', '\u20e3'
	isAccent := unicode.IsMark(r) && r != emojiStyle && r != keycap
	return !mdscan.IsWordRune(r) && !isAccent && !strings.ContainsRune("()（）[]\"“”«»「」`+#%\ufffd", r)
}

package identity

import (
	"html"
	"iter"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"familiar/model/mdscan"
)

// sentence is plain text with single spaces, and the line where its paragraph or list item starts.
type sentence struct {
	text string
	line int
}

// Words returns the words of a text in lower case, with markup and disguises undone.
func Words(text string) []string {
	isGap := func(r rune) bool { return !mdscan.IsWordRune(r) }
	return strings.FieldsFunc(strings.ToLower(plain(text, "")), isGap)
}

// sentences yields the text as a model would read it.
func sentences(text string) iter.Seq[sentence] {
	return func(yield func(sentence) bool) {
		for line, paragraph := range paragraphs(text) {
			for _, reading := range readings(paragraph) {
				for reading != "" {
					end := sentenceEnd(reading)
					if !yield(sentence{reading[:end], line}) {
						return
					}
					reading = strings.TrimLeft(reading[end:], " ")
				}
			}
		}
	}
}

// paragraphs yields each paragraph, list item, heading and table row after the number of its
// first line. Wrapped lines are joined, and the marks that open a line are left out.
func paragraphs(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var paragraph strings.Builder
		start := 1
		number := 0
		flush := func() bool {
			whole := paragraph.String()
			paragraph.Reset()
			return yield(start, whole)
		}
		for line := range strings.Lines(text) {
			number++
			line = strings.TrimSpace(strings.TrimLeft(line, "> \t"))
			item := strings.TrimLeft(line, "0123456789")
			item = strings.TrimLeft(item, "#-*+.)")
			opens := line == "" || line[0] == '|' || (item != line && strings.HasPrefix(item, " "))
			if opens && !flush() {
				return
			}
			if paragraph.Len() == 0 {
				start = number
			}
			if opens {
				paragraph.WriteString(item)
			} else {
				paragraph.WriteString(" " + line)
			}
			if strings.HasPrefix(line, "#") && !flush() {
				return
			}
		}
		flush()
	}
}

// readings returns a paragraph as plain text. An invisible character may hide inside a word
// or stand for a space, so a paragraph with one is read both ways.
func readings(paragraph string) []string {
	text := html.UnescapeString(paragraph)
	if strings.ContainsFunc(text, isInvisible) {
		return []string{plain(text, ""), plain(text, " ")}
	}
	return []string{plain(text, "")}
}

func sentenceEnd(text string) int {
	for i := 1; i < len(text); i++ {
		if text[i] == ' ' && strings.IndexByte(".!?", text[i-1]) >= 0 {
			return i
		}
	}
	return len(text)
}

func isInvisible(r rune) bool {
	return r >= utf8.RuneSelf &&
		unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

var inlineMarkup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)</?(?:b|i|u|s|em|strong|span|code|mark|wbr)\b[^<>]{0,200}>|<!--\s*-->`)
})

var inlineLink = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\[([^\[\]]{1,200})\]\([^()\s]{0,500}\)`)
})

// plain undoes the simple disguises: emphasis, tags, accents, and wide or look-alike letters.
// It puts the second argument in place of each invisible character.
func plain(text, invisible string) string {
	if strings.Contains(text, "<") {
		text = inlineMarkup().ReplaceAllString(text, "")
	}
	if strings.Contains(text, "](") {
		text = inlineLink().ReplaceAllString(text, "$1")
	}
	var out strings.Builder
	out.Grow(len(text))
	for _, r := range norm.NFKD.String(text) {
		switch {
		case r == '*' || r == '`' || r == '~' || r == '\\':
		case r < utf8.RuneSelf && (r >= ' ' || unicode.IsSpace(r)):
			out.WriteRune(r)
		case r >= 0xE0020 && r <= 0xE007E: // tag characters, which models read as ASCII
			out.WriteRune(r - 0xE0000)
		case r < ' ' || isInvisible(r):
			out.WriteString(invisible)
		case r == '’' || r == '‘':
			out.WriteByte('\'')
		case !unicode.Is(unicode.Mn, r):
			out.WriteRune(r)
		}
	}
	words := strings.Fields(out.String())
	for i, word := range words {
		words[i] = latin(dropUnderscores(word))
	}
	return strings.Join(words, " ")
}

// dropUnderscores drops those of emphasis, and keeps those of snake_case.
func dropUnderscores(word string) string {
	if !strings.Contains(word, "_") {
		return word
	}
	start := strings.IndexFunc(word, mdscan.IsWordRune)
	end := strings.LastIndexFunc(word, mdscan.IsWordRune)
	if start < 0 {
		return word
	}
	return strings.ReplaceAll(word[:start], "_", "") + word[start:end] +
		strings.ReplaceAll(word[end:], "_", "")
}

// latin replaces Cyrillic and Greek look-alikes in a word that also has Latin letters.
func latin(word string) string {
	const (
		alike   = "аеорсухіјѕԁАВЕКМНОРСТУХІЈЅοανιρυΑΒΕΗΙΚΜΝΟΡΤΥΧ"
		letters = "aeopcyxijsdABEKMHOPCTYXIJSoavipuABEHIKMNOPTYX"
	)
	isLatin := func(r rune) bool { return r < utf8.RuneSelf && unicode.IsLetter(r) }
	if utf8.RuneCountInString(word) == len(word) || !strings.ContainsFunc(word, isLatin) {
		return word
	}
	return strings.Map(func(r rune) rune {
		if i := strings.IndexRune(alike, r); i >= 0 {
			return rune(letters[i/2]) // each look-alike takes two bytes
		}
		return r
	}, word)
}

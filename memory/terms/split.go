package terms

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"familiar/memory/language"
)

// Version changes whenever [Split] does, so that an index knows when it is out of date.
const Version = 1

// maxTermBytes is where a long word is cut.
const maxTermBytes = 64

// Token is one term of a text, and the bytes of the text that it came from.
type Token struct {
	// Term is without letter case, accents, width or invisible characters. The next token overwrites it.
	Term       []byte
	Start, End int
	// Part marks a piece of the word before it, as "user" is of "getUserName", or "4" of "gpt4".
	Part bool
}

// Split returns a text's terms in order. Punctuation divides them, so a path gives its parts, but a number
// such as 2.4.1 stays whole. Chinese, Japanese, Korean and Thai give each pair of neighbouring characters,
// and the last character alone, so that every character begins one term.
func Split(text string) iter.Seq[Token] {
	return func(yield func(Token) bool) {
		s := splitter{text: text, yield: yield, term: make([]byte, 0, maxTermBytes)}
		for at := 0; at < len(text) && !s.stopped; {
			switch kind, size := kindAt(text, at); kind {
			case lower, upper, digit:
				at = s.word(at)
			case unspaced:
				at = s.pairs(at)
			default:
				at += size
			}
		}
	}
}

// charKind is what a character does in a word.
type charKind uint8

const (
	gap charKind = iota
	lower
	upper
	digit
	// unspaced is a letter of a script in which spaces do not show where a word ends.
	unspaced
	// attached is an accent or an invisible character, which belongs to the letter before it.
	attached
)

func kindAt(text string, at int) (kind charKind, size int) {
	if at >= len(text) {
		return gap, 0
	}
	switch c := text[at]; {
	case 'a' <= c && c <= 'z':
		return lower, 1
	case 'A' <= c && c <= 'Z':
		return upper, 1
	case '0' <= c && c <= '9':
		return digit, 1
	case c < utf8.RuneSelf:
		return gap, 1
	}
	r, size := utf8.DecodeRuneInString(text[at:])
	return kindOf(r), size
}

func kindOf(r rune) charKind {
	switch {
	case 'а' <= r && r <= 'я':
		return lower
	case hasOneForm(r):
		return unspaced
	case 0x1160 <= r && r <= 0x11FF, r == 'ﾞ', r == 'ﾟ': // the rest of a Hangul syllable or of a narrow kana
		return attached
	case unicode.IsUpper(r):
		return upper
	case unicode.IsLetter(r):
		if r == 'ｰ' || r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
			unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar) {
			return unspaced
		}
		return lower
	case unicode.IsDigit(r):
		return digit
	case unicode.IsMark(r), language.IsFormatting(r):
		return attached
	}
	return gap
}

// hasOneForm is true of the usual ideographs, kana and Hangul syllables, which need no folding.
func hasOneForm(r rune) bool {
	return 0x4E00 <= r && r <= 0x9FFF || 0xAC00 <= r && r <= 0xD7A3 ||
		'ぁ' <= r && r <= 'ゖ' || 'ァ' <= r && r <= 'ヺ' || r == 'ー'
}

// isUnspaced reports whether a term is a pair or a single character of an unspaced script.
func isUnspaced(term string) bool {
	kind, _ := kindAt(term, 0)
	return kind == unspaced
}

type splitter struct {
	text      string
	yield     func(Token) bool
	stopped   bool
	term, raw []byte
}

func (s *splitter) emit(start, end int, part bool) {
	if cut := maxTermBytes; len(s.term) > cut {
		for cut > 0 && !utf8.RuneStart(s.term[cut]) {
			cut--
		}
		s.term = s.term[:cut]
	}
	if len(s.term) > 0 && !s.stopped {
		s.stopped = !s.yield(Token{s.term, start, end, part})
	}
}

// word emits the word at start and its parts, and returns where to go on.
func (s *splitter) word(start int) int {
	text := s.text
	end := start + 1
	for end < len(text) && 'a' <= text[end] && text[end] <= 'z' {
		end++
	}
	if first := text[start] | 0x20; 'a' <= first && first <= 'z' && end < len(text) && text[end] == ' ' {
		s.term = append(append(s.term[:0], first), text[start+1:end]...) // most words are this plain
		s.emit(start, end, false)
		return end + 1
	}
	end, mixed := wordEnd(text, start)
	s.fold(start, end)
	ending, size := apostropheEnding(text, end)
	if ending == 't' { // or "won't" would be a form of "win"
		s.term = append(s.term, ending)
		s.emit(start, end+size, false)
	} else {
		s.emit(start, end, false)
	}
	if mixed && end-start <= maxTermBytes {
		s.parts(start, end)
	}
	return end + size
}

// fold makes the term of a word, which has no commas between its thousands.
func (s *splitter) fold(start, end int) {
	s.raw = s.raw[:0]
	for group := range strings.SplitSeq(s.text[start:end], ",") {
		s.raw = append(s.raw, group...)
	}
	s.term = language.AppendFolded(s.term[:0], s.raw)
}

// wordEnd also reports whether the word may have parts.
func wordEnd(text string, start int) (end int, mixed bool) {
	last, size := kindAt(text, start)
	for end = start + size; ; end += size {
		var kind charKind
		kind, size = kindAt(text, end)
		switch {
		case kind == attached, kind == gap && last == digit && continuesNumber(text[end:]):
		case kind == gap, kind == unspaced:
			return end, mixed
		default:
			mixed = mixed || kind != last && (last != upper || kind != lower || end > start+2)
			last = kind
		}
	}
}

// continuesNumber is true of a point before a digit, and of a comma before just three.
func continuesNumber(rest string) bool {
	if rest == "" || rest[0] != '.' && rest[0] != ',' {
		return false
	}
	digits := len(rest) - 1 - len(strings.TrimLeft(rest[1:], "0123456789"))
	return digits == 3 || digits > 0 && rest[0] == '.'
}

// apostropheEnding finds the end of "Mira's" or of "don't".
func apostropheEnding(text string, at int) (letter byte, size int) {
	r, size := utf8.DecodeRuneInString(text[at:])
	if r != '\'' && r != '’' || at+size == len(text) {
		return 0, 0
	}
	letter = text[at+size] | 0x20
	if after, _ := kindAt(text, at+size+1); after != gap || letter != 's' && letter != 't' {
		return 0, 0
	}
	return letter, size + 1
}

// parts emits the pieces of an identifier. One with many pieces is a hash or a key, and has none worth finding.
func (s *splitter) parts(start, end int) {
	const most = 6
	cuts := append(make([]int, 0, most+1), start)
	last, size := kindAt(s.text, start)
	for at := start + size; at < end; at += size {
		var kind charKind
		if kind, size = kindAt(s.text, at); kind == attached || kind == gap {
			continue
		}
		next, nextSize := kindAt(s.text, at+size)
		endsAcronym := last == upper && next == lower && at+size+nextSize < end // HTTPServer, but not URLs
		if (kind == digit) != (last == digit) || kind == upper && (last == lower || endsAcronym) {
			if len(cuts) == most {
				return
			}
			cuts = append(cuts, at)
		}
		last = kind
	}
	if len(cuts) == 1 {
		return
	}
	cuts = append(cuts, end)
	for i, from := range cuts[:len(cuts)-1] {
		if s.fold(from, cuts[i+1]); len(s.term) > 1 || len(s.term) == 1 && s.term[0] <= '9' {
			s.emit(from, cuts[i+1], true)
		}
	}
}

// pairs emits the terms of the unspaced text at start, and returns where that ends.
func (s *splitter) pairs(start int) int {
	var middle int
	s.term, middle = appendCharacter(s.term[:0], s.text, start)
	for !s.stopped {
		if kind, _ := kindAt(s.text, middle); kind != unspaced {
			s.emit(start, middle, false)
			break
		}
		var end int
		s.raw, end = appendCharacter(s.raw[:0], s.text, middle)
		s.term = append(s.term, s.raw...)
		s.emit(start, end, false)
		s.term = append(s.term[:0], s.raw...)
		start = middle
		middle = end
	}
	return middle
}

// appendCharacter appends an unspaced character and what is attached to it, in their usual form.
func appendCharacter(dst []byte, text string, start int) (_ []byte, end int) {
	first, width := utf8.DecodeRuneInString(text[start:])
	end = start + width
	for kind, size := kindAt(text, end); kind == attached; kind, size = kindAt(text, end) {
		end += size
	}
	if end == start+width && hasOneForm(first) {
		return append(dst, text[start:end]...), end
	}
	return norm.NFKC.AppendString(dst, language.Fold(text[start:end])), end
}

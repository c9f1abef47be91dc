package redact

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	zeroWidthSpace = '\u200b'
	nonJoiner      = '\u200c'
	joiner         = '\u200d'
	keycap         = '\u20e3'
	textStyle      = '\ufe0e'
	emojiStyle     = '\ufe0f'
	blackFlag      = '\U0001f3f4'
	firstTag       = 0xe0000
	cancelTag      = 0xe007f
	// controlPictures is where Unicode keeps a glyph for each C0 control.
	controlPictures = 0x2400
	// maxMarks is more than any script stacks on a letter; more would paint over other lines.
	maxMarks = 8
)

// Safe is Masker.Safe by shapes and labels alone.
func Safe(text string) string { return Masker{}.Safe(text) }

// SafeLine is Masker.SafeLine by shapes and labels alone.
func SafeLine(text string) string { return Masker{}.SafeLine(text) }

// Visible replaces whatever could control a terminal, reorder a line or hide in
// it with a printable stand-in, such as ␛ or ‹U+202E›. It keeps line feeds and
// tabs, reads CRLF as a line feed, and leaves the joiners and selectors that
// emoji and some scripts need where they do that job.
func Visible(text string) string {
	var out strings.Builder
	done := 0
	marks := 0
	var prev rune
	for i := 0; i < len(text); {
		if c := text[i]; c >= ' ' && c < 0x7f || c == '\n' || c == '\t' {
			prev = rune(c)
			marks = 0
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		var standIn string
		switch {
		case r == '\r' && strings.HasPrefix(text[i+1:], "\n"):
		case r < ' ':
			standIn = string(controlPictures + r)
		case r == 0x7f:
			standIn = "␡"
		case r == utf8.RuneError && size == 1:
			standIn = fmt.Sprintf("‹x%02X›", text[i])
		case isTextTag(r):
			standIn, size = spellTags(text[i:])
		default:
			if r == blackFlag {
				size += flagTags(text[i+size:])
			}
			keep := true
			switch {
			case isPlain(r):
				marks = 0
			case isInvisible(r):
				next, _ := utf8.DecodeRuneInString(text[i+size:])
				keep = doesItsJob(prev, r, next)
			case unicode.In(r, unicode.Mn, unicode.Me):
				marks++
				keep = marks <= maxMarks
			default:
				marks = 0
			}
			if keep {
				// A keycap's selector must not let a joiner pass for part of an emoji.
				if r != emojiStyle || prev >= utf8.RuneSelf {
					prev = r
				}
				i += size
				continue
			}
			standIn = fmt.Sprintf("‹U+%04X›", r)
		}
		if done == 0 {
			out.Grow(len(text) + len(standIn))
		}
		out.WriteString(text[done:i])
		out.WriteString(standIn)
		i += size
		done = i
		prev = 0
		marks = 0
	}
	if done == 0 {
		return text
	}
	out.WriteString(text[done:])
	return out.String()
}

// isPlain spares the commonest letters and symbols the table look-ups.
func isPlain(r rune) bool {
	return r > 0xad && r < 0x300 || r >= 0x400 && r < 0x483 || r >= 0x2010 && r < 0x2028 ||
		r >= 0x2100 && r < 0x2c00 || r >= 0x3200 && r < 0xa000 || r >= 0xac00 && r < 0xd7a4
}

func isInvisible(r rune) bool {
	// Terminals draw images in place of characters from the last plane.
	return r >= 0x100000 || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp,
		unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point, unicode.Noncharacter_Code_Point)
}

// doesItsJob reports whether an invisible character stands where real text needs
// it. None may follow its like, so none can carry a hidden message in a run.
func doesItsJob(prev, r, next rune) bool {
	switch {
	case r == emojiStyle || r == textStyle:
		return isPictograph(prev) || r == emojiStyle && next == keycap && strings.ContainsRune("0123456789#*", prev)
	case r == joiner && isPictograph(next):
		return isPictograph(prev) || prev == emojiStyle
	case r == joiner || r == nonJoiner:
		return isLetterOf(prev, unicode.Arabic, unicode.Syriac, unicode.Mongolian, unicode.Nko, unicode.Myanmar, unicode.Khmer) ||
			prev >= 0x900 && prev < 0xe00 || prev >= 0x64b && prev < 0x660 // the Indic scripts; Arabic vowel marks
	case r == zeroWidthSpace:
		return isUnspaced(prev) && isUnspaced(next)
	case r == '\u200e' || r == '\u200f' || r == '\u061c':
		return isRightToLeft(prev) || isRightToLeft(next) && !isInvisible(prev)
	case r >= 0x180b && r <= 0x180f:
		return isLetterOf(prev, unicode.Mongolian)
	case unicode.Is(unicode.Variation_Selector, r):
		return isLetterOf(prev, unicode.Han)
	case unicode.Is(unicode.Prepended_Concatenation_Mark, r):
		return next >= utf8.RuneSelf && unicode.IsDigit(next)
	}
	return false
}

func isLetterOf(r rune, scripts ...*unicode.RangeTable) bool {
	return unicode.In(r, scripts...) && !isInvisible(r)
}

func isRightToLeft(r rune) bool {
	return isLetterOf(r, unicode.Hebrew, unicode.Arabic, unicode.Syriac, unicode.Thaana, unicode.Nko)
}

// isUnspaced reports whether a script marks its word ends with a zero-width space.
func isUnspaced(r rune) bool {
	return isLetterOf(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func isPictograph(r rune) bool {
	return r >= 0x1f000 && r < 0x1fb00 || r >= 0x2190 && r < 0x2400 || r >= 0x25a0 && r < 0x27c0 ||
		r >= 0x2b00 && r < 0x2b60 || strings.ContainsRune("©®‼⁉™ℹⓂ⤴⤵〰〽㊗㊙", r)
}

func isTextTag(r rune) bool { return r >= firstTag+' ' && r < cancelTag }

// spellTags shows the text that a run of tag characters says to a model and hides from a person.
func spellTags(text string) (standIn string, size int) {
	var hidden []byte
	for _, r := range text {
		if !isTextTag(r) {
			break
		}
		hidden = append(hidden, byte(r-firstTag))
	}
	return "‹hidden tags: " + Mask(string(hidden)) + "›", len(hidden) * utf8.RuneLen(firstTag)
}

// flagTags returns the length of the tags that make a black flag England's, Scotland's or Wales's.
func flagTags(text string) int {
	const gb, end = "\U000e0067\U000e0062", string(rune(cancelTag))
	for _, tags := range [...]string{
		gb + "\U000e0065\U000e006e\U000e0067" + end,
		gb + "\U000e0073\U000e0063\U000e0074" + end,
		gb + "\U000e0077\U000e006c\U000e0073" + end,
	} {
		if strings.HasPrefix(text, tags) {
			return len(tags)
		}
	}
	return 0
}

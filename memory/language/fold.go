package language

import (
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold returns text in the form that is compared: without letter case, accents, width or invisible characters.
func Fold(text string) string { return string(AppendFolded(nil, []byte(text))) }

// AppendFolded is [Fold] into a buffer.
func AppendFolded(dst, text []byte) []byte {
	dst = slices.Grow(dst, len(text))
	var pairs *pairTable
	var pairsLead byte
	for len(text) > 0 {
		c := text[0]
		switch {
		case c == ' ': // between the words of another script, too short a run for lowerASCII
			dst = append(dst, c)
			text = text[1:]
		case c < utf8.RuneSelf:
			dst = slices.Grow(dst, len(text))
			n := lowerASCII(dst[len(dst):len(dst)+len(text)], text)
			dst = dst[:len(dst)+n]
			text = text[n:]
		case 0xC2 <= c && c < 0xE0 && len(text) > 1 && !utf8.RuneStart(text[1]):
			if c&^1 != pairsLead {
				pairs = foldedPairs()[c&0x1F>>1]()
				pairsLead = c &^ 1
			}
			if folded := pairs[int(c&1)<<6|int(text[1]&0x3F)]; len(folded) == 2 {
				dst = append(dst, folded[0], folded[1])
			} else {
				dst = append(dst, folded...)
			}
			text = text[2:]
		case 0xE4 <= c && c <= 0xE9 && len(text) > 2 && !utf8.RuneStart(text[1]) && !utf8.RuneStart(text[2]):
			dst = append(dst, c, text[1], text[2])
			text = text[3:] // ideographs have one form
		default:
			_, size := utf8.DecodeRune(text)
			dst = appendFoldedRune(dst, text[:size])
			text = text[size:]
		}
	}
	return dst
}

// lowerASCII copies text in lower case up to its first other character, and returns how far.
func lowerASCII(dst, text []byte) int {
	for n, c := range text {
		if c >= utf8.RuneSelf {
			return n
		}
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		dst[n] = c
	}
	return len(text)
}

// pairTable holds the folded form of 128 two-byte characters: Latin, Greek, Cyrillic, Hebrew or Arabic.
type pairTable [0x80]string

// foldedPairs builds each table on its first use, since a text needs few of them.
var foldedPairs = sync.OnceValue(func() *[16]func() *pairTable {
	var tables [16]func() *pairTable
	for block := range tables {
		tables[block] = sync.OnceValue(func() *pairTable {
			var table pairTable
			for i := range table {
				table[i] = string(appendFoldedRune(nil, utf8.AppendRune(nil, rune(block*len(table)+i))))
			}
			return &table
		})
	}
	return &tables
})

func appendFoldedRune(dst, char []byte) []byte {
	const firstSyllable, lastSyllable = 0xAC00, 0xD7A3
	if r, _ := utf8.DecodeRune(char); firstSyllable <= r && r <= lastSyllable {
		return norm.NFD.Append(dst, char...) // Hangul comes apart by rule, not by table
	}
	if parts := norm.NFKD.Properties(char).Decomposition(); parts != nil {
		char = parts
	}
	for _, r := range string(char) {
		// The ranges left out are symbols, kana and ideographs, which have no case.
		if r < 0x2500 || 0x2C00 <= r && r < 0x2E00 || 0xA640 <= r && r < 0x1F000 {
			r = unicode.ToLower(unicode.ToUpper(r))
		}
		switch {
		case 0x300 <= r && r <= 0x36F: // accents
		case (r < 0x3000 || r >= 0xFE00) && IsFormatting(r):
		case r == 'ß':
			dst = append(dst, "ss"...)
		case r == '’':
			dst = append(dst, '\'')
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
	return dst
}

// IsFormatting is true of joiners, soft hyphens, direction marks, selectors and tags:
// none is part of a word's spelling.
func IsFormatting(r rune) bool {
	return unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

package memory

import (
	"encoding/binary"
	"slices"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// fold returns text in the form that is compared: without letter case, accents or width.
func fold(text string) string { return string(appendFolded(nil, []byte(text))) }

// appendFolded is the inner loop of search, so it takes eight ASCII bytes at a time.
func appendFolded(dst, text []byte) []byte {
	const high, ones = 0x8080808080808080, 0x0101010101010101
	dst = slices.Grow(dst, len(text))
	var pairs *pairTable
	for len(text) > 0 {
		c := text[0]
		switch {
		case c < utf8.RuneSelf:
			for len(text) >= 8 {
				word := binary.LittleEndian.Uint64(text)
				if word&high != 0 {
					break
				}
				upper := (word + (0x80-'A')*ones) &^ (word + (0x80-'Z'-1)*ones) & high
				dst, text = binary.LittleEndian.AppendUint64(dst, word|upper>>2), text[8:]
			}
			for ; len(text) > 0 && text[0] < utf8.RuneSelf; text = text[1:] {
				if c = text[0]; 'A' <= c && c <= 'Z' {
					c += 'a' - 'A'
				}
				dst = append(dst, c)
			}
		case 0xC2 <= c && c < 0xE0 && len(text) > 1 && !utf8.RuneStart(text[1]):
			if pairs == nil {
				pairs = foldedPairs()
			}
			if folded := pairs[int(c&0x1F)<<6|int(text[1]&0x3F)]; len(folded) == 2 {
				dst = append(dst, folded[0], folded[1])
			} else {
				dst = append(dst, folded...)
			}
			text = text[2:]
		case 0xE4 <= c && c <= 0xE9 && len(text) > 2 && !utf8.RuneStart(text[1]) && !utf8.RuneStart(text[2]):
			dst, text = append(dst, c, text[1], text[2]), text[3:] // ideographs have one form
		default:
			_, size := utf8.DecodeRune(text)
			dst, text = appendFoldedRune(dst, text[:size]), text[size:]
		}
	}
	return dst
}

// pairTable holds the folded form of each two-byte character: Latin, Greek, Cyrillic, Hebrew, Arabic.
type pairTable [0x800]string

var foldedPairs = sync.OnceValue(func() *pairTable {
	var table pairTable
	for r := rune(utf8.RuneSelf); int(r) < len(table); r++ {
		table[r] = string(appendFoldedRune(nil, utf8.AppendRune(nil, r)))
	}
	return &table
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
		switch r = unicode.ToLower(unicode.ToUpper(r)); {
		case 0x300 <= r && r <= 0x36F, r == 0xFE0F: // accents, and the emoji selector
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

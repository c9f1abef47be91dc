package language

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// Phrasebook files phrases by how they start, so that a text is read once for all of them.
// Each has a meaning of type T. The zero value is empty.
type Phrasebook[T any] [signatureBits][]phrase[T]

type phrase[T any] struct {
	text    string
	whole   bool
	meaning T
}

// Add files a phrase of two bytes or more. It is matched from the start of a word, and with a final space to its end.
func (b *Phrasebook[T]) Add(written string, meaning T) {
	text, whole := strings.CutSuffix(Fold(written), " ")
	b[startOf(text)] = append(b[startOf(text)], phrase[T]{text, whole, meaning})
}

// startOf hashes the first two bytes of a text, or three if it is not ASCII. Every phrase has as many.
func startOf(text string) uint16 {
	start := uint32(text[0])<<8 | uint32(text[1])
	if text[0] >= utf8.RuneSelf && len(text) > 2 {
		start = start<<8 | uint32(text[2])
	}
	return bitOf(start)
}

// Meanings yields that of each phrase in a folded text.
func (b *Phrasebook[T]) Meanings(folded string) iter.Seq[T] {
	return func(yield func(T) bool) {
		inWord := false
		for at := range len(folded) - 1 {
			letter := folded[at]-'a' <= 'z'-'a'
			skip := letter && inWord || folded[at] == ' ' || !utf8.RuneStart(folded[at])
			inWord = letter
			if skip {
				continue
			}
			alike := b[startOf(folded[at:])]
			for i := range alike {
				p := &alike[i]
				if !strings.HasPrefix(folded[at:], p.text) {
					continue
				}
				near := folded[:min(len(folded), at+len(p.text)+utf8.UTFMax)]
				if IndexWord(near, p.text, at, p.whole) == at && !yield(p.meaning) {
					return
				}
			}
		}
	}
}

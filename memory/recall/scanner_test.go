package recall

import (
	"math/rand/v2"
	"strings"
	"testing"

	"familiar/memory/language"
)

func TestScanFindsWhatFoldingTheWholeFileFinds(t *testing.T) {
	pieces := []string{"a", "B", "b", "q", "Q", "e", "é", "e\u0301", "ß", "s", "Ｑ", "Ж", "ж", "水", "—", "@", "`", " ", "\n", "\xff", "...................."}
	random := rand.New(rand.NewPCG(1, 2))
	some := func(count int) (text string) {
		for range count {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	var s scanner
	for range 20_000 {
		content := some(random.IntN(60))
		for word := range strings.FieldsSeq(language.Fold(some(1 + random.IntN(3)))) {
			if got, want := s.holds([]byte(content), newTerm(word)), strings.Contains(language.Fold(content), word); got != want {
				t.Fatalf("%q in %q: got %v", word, content, got)
			}
		}
	}
}

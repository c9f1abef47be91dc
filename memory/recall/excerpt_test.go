package recall_test

import (
	"strings"
	"testing"

	"familiar/memory/recall"
)

func TestAnExcerptHoldsTheMostWordsOfTheQuery(t *testing.T) {
	t.Parallel()
	filler := strings.Repeat("and so on ", 10)
	for text, want := range map[string]string{
		"a short\n  text":                        "a short text",
		filler:                                   "and so on and so on and so on…",
		"a roof " + filler + "the shed roof":     "…the shed roof",
		filler + "the shed roof leaks " + filler: "…the shed roof leaks and so o…",
		strings.Repeat("字", 50) + "shed":         "…字字字字字shed",
	} {
		if got := (recall.Query{Text: "shed roof"}).Excerpt(text, 30); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

package briefing

import (
	"math/rand/v2"
	"strings"
	"testing"

	"familiar/model/redact"
	"familiar/model/words"
)

func TestAnyPartsKeepToTheLimitAndTheBudgetArrivesWhole(t *testing.T) {
	const limit = 2000
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string { return strings.Repeat("- 🌿 a line\n", random.IntN(90)) }
	for range 200 {
		parts := []part{
			{title: "first", text: text(), source: "a"},
			{title: "shared", text: text(), source: "b", share: 400},
			{title: "memory", text: text(), source: "c", isMemory: true},
			{title: "logs", text: text(), source: "d"},
		}
		if units := words.Units(fit(redact.Masker{}, parts, limit).String()); units > limit {
			t.Fatalf("%d units", units)
		}
		parts[2].text = strings.Repeat("x", max(roomIn(parts, limit, false), 0))
		for _, cut := range fit(redact.Masker{}, parts, limit).Cuts() {
			if cut.Part == "memory" {
				t.Fatalf("a part within its budget was cut: %+v", cut)
			}
		}
	}
}

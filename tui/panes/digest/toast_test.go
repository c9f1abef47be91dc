package digest_test

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestAToastNeverLeavesAScrapOfTheCost(t *testing.T) {
	r := opened(t)
	r.Press("a")
	for width := 80; width <= 130; width++ {
		r.Resize(width, 24)
		r.Sees("undoes it")
		for row := range strings.Lines(ansi.Strip(r.Frame())) {
			_, after, isToast := strings.Cut(row, "undoes it")
			if isToast && strings.Contains(after, "%") && !strings.Contains(after, " +") {
				t.Fatalf("at %d columns: %s", width, row)
			}
		}
	}
}

package logs_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"familiar/memory/blocks"
	"familiar/memory/curate"
	"familiar/memory/logs"
	"familiar/memory/memtest"
	"familiar/model/mdscan"
)

// checkLog holds a log to its promises: ranges lie in the file, ids differ, and no text is unreachable.
func checkLog(t rapid.TB, content []byte) {
	log := logs.Parse(memtest.SomeLog, content)
	lines := strings.Split(log.Text, "\n")
	reached := make([]bool, len(lines))
	reach := func(first, last int, text string) {
		if first < 1 || last < first || last > len(lines) || mdscan.TrimEnd(strings.Join(lines[first-1:last], "\n")) != text {
			t.Fatalf("lines %d to %d are not %q", first, last, text)
		}
		for i := first - 1; i < last; i++ {
			if reached[i] {
				t.Fatalf("line %d is in two places", i+1)
			}
			reached[i] = true
		}
	}
	ids := map[string]bool{}
	for _, e := range log.Entries {
		reach(e.Line, e.EndLine, e.Raw)
		if _ = curate.Draft(e); ids[e.ID] || mdscan.IsBlank(e.Text) {
			t.Fatalf("entry %+v is empty or shares its id", e)
		}
		ids[e.ID] = true
	}
	for _, f := range log.Folds {
		reach(f.Line, f.EndLine, f.Text)
	}
	for i, line := range lines {
		line = strings.TrimSpace(line)
		underlined := i+1 < len(lines) && !mdscan.IsBlank(lines[i+1]) && strings.Trim(lines[i+1], "-= \t\r") == ""
		heads := mdscan.HeadingLevel(line) > 0 || blocks.IsBoldLine(line) || mdscan.EndsInColon(line) || blocks.StandsAlone(line) || underlined
		if !reached[i] && !heads && strings.Trim(line, "-=*_ \t\r") != "" {
			t.Fatalf("line %d, %q, is unreachable", i+1, line)
		}
	}
}

func TestNoTextOfALogIsUnreachable(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkLog(t, memtest.Saved(t, memtest.WildLines())) })
}

func TestIdsOutliveTextAboveAndBelow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		log := "## Middle\n" + memtest.Markdown(memtest.TidyLines(), "n").Draw(t, "log")
		grown := memtest.Markdown(memtest.TidyLines(), "above").Draw(t, "above") + "\n" + log + "\n## Later\n" + memtest.Markdown(memtest.TidyLines(), "below").Draw(t, "below")
		after := memtest.IDs(logs.Parse(memtest.SomeLog, []byte(grown)).Entries)
		for _, e := range logs.Parse(memtest.SomeLog, []byte(log)).Entries {
			if !slices.Contains(after, e.ID) {
				t.Fatalf("%q lost its id in %q", e.Text, grown)
			}
		}
	})
}

func TestAnyHeadAgreesWithTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		content := []byte(memtest.Markdown(memtest.WildLines(), "a").Draw(t, "top") + memtest.InventedLog(1, 2*blocks.MaxSteps) + memtest.Markdown(memtest.WildLines(), "b").Draw(t, "end"))
		head := logs.ParseHead(memtest.SomeLog, content[:rapid.IntRange(blocks.MaxSteps, len(content)).Draw(t, "cut")])
		whole := logs.Parse(memtest.SomeLog, content)
		if n := len(head.Entries); n > len(whole.Entries) || !slices.Equal(head.Entries, whole.Entries[:n]) {
			t.Fatalf("the head differs: %q", memtest.IDs(head.Entries))
		}
	})
}

func FuzzParseLog(f *testing.F) {
	memtest.AddSamples(func(content []byte) { f.Add(content) })
	f.Fuzz(func(t *testing.T, content []byte) {
		checkLog(t, content)
		logs.ParseHead(memtest.SomeLog, content)
	})
}

func TestMain(m *testing.M) { memtest.Main(m) }

package memtest

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"familiar/model/mdscan"
)

// InventedLog returns sections of bullets in made-up words, at least size bytes of them.
func InventedLog(seed uint64, size int) string {
	const consonants, vowels = "bcdfghklmnprstvw", "aeiou"
	random := rand.New(rand.NewPCG(seed, 0))
	var log strings.Builder
	sentence := func(lead string, count int) {
		log.WriteString(lead)
		for range count {
			log.WriteByte(' ')
			for range 1 + random.IntN(4) {
				log.WriteByte(consonants[random.IntN(len(consonants))])
				log.WriteByte(vowels[random.IntN(len(vowels))])
			}
		}
		log.WriteByte('\n')
	}
	for log.Len() < size {
		sentence("\n##", 2)
		for range 2 + random.IntN(5) {
			sentence("-", 12+random.IntN(20))
		}
	}
	return log.String()
}

// InventedWorkspace has one log of 4 KB, about 30 entries, for each day.
func InventedWorkspace(t testing.TB, days int) string {
	workspace := t.TempDir()
	for day := range days {
		date := time.Date(2026, 3, 4-day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		Write(t, workspace, "memory/"+date+".md", InventedLog(uint64(day), 4<<10))
	}
	return workspace
}

// Markdown draws a file of these lines, with a number of its own for each @.
func Markdown(lines []string, tag string) *rapid.Generator[string] {
	return rapid.Custom(func(t *rapid.T) string {
		drawn := rapid.SliceOfN(rapid.SampledFrom(lines), 0, 24).Draw(t, "lines")
		for i := range drawn {
			drawn[i] = strings.ReplaceAll(drawn[i], "@", fmt.Sprint(tag, i)) + "\n"
		}
		return strings.Join(drawn, "")
	})
}

// Saved draws a file as some editor saved it.
func Saved(t *rapid.T, lines []string) []byte {
	text := Markdown(lines, "n").Draw(t, "file")
	if rapid.Bool().Draw(t, "unended") {
		text = strings.TrimSuffix(text, "\n")
	}
	if rapid.Bool().Draw(t, "crlf") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return []byte(rapid.SampledFrom([]string{"", mdscan.ByteOrderMark}).Draw(t, "mark") + text)
}

// Main runs a package's tests with seeded, quick property checks. The command line can still
// change these defaults: -rapid.seed=0 draws a new seed.
func Main(m *testing.M) {
	for name, value := range map[string]string{"seed": "1", "checks": "300", "nofailfile": "true"} {
		_ = flag.Set("rapid."+name, value)
	}
	m.Run()
}

// TidyLines are those of a well-formed file.
func TidyLines() []string {
	return []string{
		"", "", "## Topic @", "### Part @", "- fact @", "- fact @", "* star @", "  - child @", "prose @",
		"**Label @**", "1. step @", "---",
	}
}

// WildLines adds all that could mislead a parser.
func WildLines() []string {
	return append([]string{
		"# Title @", "## 14:05 Check", "- same", "- same", "-", "   - deep @", "\t- tab @", "    code @",
		"```", "```go", "~~~", "  ```", "===", "> quote @", "| a | b |", "|---|---|",
		"<!-- open @", "-->", "<!-- note -->", "<div>", "*footer*", "intro @:", "**Cause:**",
		"user: hi @", "assistant: ok @", "## Conversation Summary",
		"Remember: this @", "09:30 timed @", "[ref]: url",
		"<!-- openclaw:dreaming:rem:start -->", "<!-- openclaw:dreaming:rem:end -->",
		"## Promoted From Short-Term Memory (2026-03-09)", "<!-- openclaw-memory-promotion:k -->",
		"日本語 @", " ",
	}, TidyLines()...)
}

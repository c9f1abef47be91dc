package curate_test

import (
	"testing"

	"familiar/memory"
	"familiar/memory/curate"
	"familiar/memory/logs"
	"familiar/memory/memtest"
)

func TestASectionMergesIntoOneDraft(t *testing.T) {
	log := memtest.Must(logs.Read(memtest.Garden, "memory/2026-03-02.md"))
	memtest.Expect(t, []string{curate.Draft(log.Section(log.Entries[1])...)},
		"Greenhouse: Glass for the north wall ordered, due Friday; The glazier takes phone orders only; closed on Mondays; Seedlings: Tomatoes pricked out; Buy more trays")
}

func TestADraftLeavesOutWhenItsLineWasWritten(t *testing.T) {
	draft := func(text string) string { return curate.Draft(memory.Entry{Day: "2026-03-01", Text: text}) }
	memtest.Expect(t, memtest.Each([]string{
		"2026-03-01 17:35: Buy trays", "2026-03-01 17:35 America/New_York: Buy trays", "09:10 Asia/Tokyo - Buy trays",
		"2026-04-09 10:00 Dentist", "2026-03-01 is the first day of spring",
	}, draft), "Buy trays", "Buy trays", "Buy trays", "2026-04-09 10:00 Dentist", "2026-03-01 is the first day of spring")
}

func TestRelativeDates(t *testing.T) {
	resolve := func(text string) string {
		return memtest.Must(curate.ResolveDates(text, []memory.Entry{{Day: "2026-03-01"}}))
	}
	memtest.Expect(t, memtest.Each([]string{"Yesterday and the day after tomorrow", "Завтра завтрак, 昨天到货", "last month, next week", "todays_file"}, resolve),
		"2026-02-28 and 2026-03-03", "2026-03-02 завтрак, 2026-02-28到货", "February 2026, the week of 2026-03-08", "todays_file")
}

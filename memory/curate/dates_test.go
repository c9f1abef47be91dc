package curate_test

import (
	"testing"

	"familiar/memory"
	"familiar/memory/curate"
	"familiar/memory/memtest"
)

func TestWeekdaysAndCountsAreRelativeDates(t *testing.T) {
	resolve := func(text string) string {
		return memtest.Must(curate.ResolveDates(text, []memory.Entry{{Day: "2026-03-04"}}))
	}
	texts := []string{"next Tuesday", "two days ago", "12 days ago", "this weekend", "It is due on Friday", "She called on Friday", "shut on Fridays"}
	memtest.Expect(t, memtest.Each(texts, resolve), "2026-03-10", "2026-03-02", "12 days ago",
		"the weekend of 2026-03-07", "It is due on 2026-03-06", "She called on 2026-02-27", "shut on Fridays")
}

package model

import (
	"strings"
	"testing"
)

func TestALogIsDatedInAnyOrdinarySpelling(t *testing.T) {
	for want, files := range map[string]string{
		"2026-03-04": "2026-03-04.md|2026-03-04-0915.MD|20260304.md|20260304T0915.md|202603040915.md|2026/03/04.md|" +
			"2026-03/04.md|2026/03-04.md|2026-03/03-04.md|2026/03-March/04.md|2026_03_04.md|2026.03.04.md|2026-3-4.md|" +
			"2026年3月4日.md|2026년 3월 4일.md|notes-2026-03-04.md|2026-03-04/notes.md|2026-03-04-site/a/notes.md|" +
			"2025-01-01/daily-2026-03-04.markdown|March 4th, 2026.md|4-mar-2026.md|4 de marzo de 2026.md|" +
			"4 марта 2026.md|2026-03-04.md.conflict1|2026/03/04 (conflicted copy 2026-05-01).md",
		"2026-12-25": "25.12.2026.md|12-25-2026.md|2026/25-12-2026.md",
		"2026-04-04": "04-04-2026.md",
		"2026-03-02": "2026-W10.md|2026W10.md|2026/week-10.md|KW10-2026.md|weekly/2026-w10-review.md",
		"2025-12-29": "2026-W01.md",
		"2026-03-01": "2026-03.md|2026/03.md|March 2026.md",
		"": "people.md|03-04-2026.md|2026/03-04-2026.md|2026/plans.md|2026-03/plans.md|plans-2026.md|20261345.md|" +
			"2026-2-30.md|2026-W54.md|2026-03-04.txt|2026-03-04.md.bak|._2026-03-04.md|.old/2026-03-04.md|" +
			"dreaming/rem/2026-03-04.md|people.sync-conflict-20260304-101010-AB.md|" +
			"MEMORY (conflicted copy 2026-03-04).md|../2026-03-04.md",
	} {
		for file := range strings.SplitSeq(files, "|") {
			if day, isLog := LogDay("memory/" + file); day != want || isLog != (want != "") {
				t.Errorf("%s: got %q, want %q", file, day, want)
			}
		}
	}
}

package logs_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"familiar/memory"
	"familiar/memory/curate"
	"familiar/memory/logs"
	"familiar/memory/memtest"
	"familiar/model/mdscan"
)

func TestListGroupsFilesByDay(t *testing.T) {
	days, problems := logs.List(memtest.Garden)
	memtest.Expect(t, memtest.Each(days, func(d logs.Day) string { return fmt.Sprint(d.Label, d.Files) }),
		"2026-03-05[memory/2026-03-05.md]",
		"2026-03-04[memory/2026-03-04_errands.md]",
		"2026-03-03[memory/2026-03-03.md memory/2026-03-03-0915.md]",
		"2026-03-02[memory/2026-03-02.md]",
		"2026-02-20[memory/archive/2026-02-20.md]")
	if len(problems) > 0 || logs.Since(days) != "2026-02-20" {
		t.Errorf("problems %v, since %s", problems, logs.Since(days))
	}
}

func TestEveryShapeReadsAsItsEntries(t *testing.T) {
	for file, want := range map[string][]string{
		"2026-03-02.md": {
			"5 bullet [Greenhouse] Greenhouse: Glass for the north wall ordered, due Friday",
			"6 bullet [Greenhouse] Greenhouse: The glazier takes phone orders only; closed on Mondays",
			"10 bullet [Greenhouse › Seedlings] Greenhouse, Seedlings: Tomatoes pricked out",
			"11 task [Greenhouse › Seedlings] Greenhouse, Seedlings: Buy more trays",
			"15 steps [Watering timer] Watering timer: To reset it:\n\n1. Hold the dial for five seconds\n2. Set the clock",
			"20 paragraph [Watering timer] Watering timer: Read its state with:\n\n```sh\n# not a heading\n- not a bullet\n```",
			"27 table [Watering timer] Watering timer:\n\n| Bed | Minutes |\n|---|---|\n| North | 12 |",
			"31-31 heading only",
		},
		"2026-03-03-0915.md": {
			"9 turnuser [Conversation Summary] from now on give me rainfall in millimetres",
			"15 turnassistant [Conversation Summary] Will do. The gauge's settings are:\n\n```yaml\nuser: gauge\n```",
			"20 turnuser [Conversation Summary] thanks",
			"3-5 session header",
		},
		"2026-03-03.md": {
			"4 section [14:05 UTC — Pump stopped] Pump stopped: Cause: filter blocked; Fix: rinse it every fortnight",
			"10 bullet [Check ~15:00 UTC] Check: All quiet",
			"11 bullet [Check ~15:00 UTC] Check: Soil at 41%",
			"14 bullet [Check ~16:00 UTC] Check: All quiet",
			"15 paragraph [Check ~16:00 UTC] Odile is allergic to wasp stings",
		},
		"2026-03-04_errands.md": {
			"1 bullet [] Odile prefers the early market, even in winter",
			"3 bullet [] Compost arrived yesterday",
			"4 bullet [] Одиль решила сажать ЧЕСНОК осенью",
			"5 bullet [] 温室的钥匙放在蓝色花盆下面",
		},
		"2026-03-05.md": {"3-8 Light Sleep"},
		"archive/2026-02-20.md": {
			"1 paragraph [] A slow day. We walked the boundary and talked about where the hedge should go.",
			"4 paragraph [] Odile decided on hornbeam, since it keeps its leaves.",
			"7 code [Frost script] Frost script:\n```python\nprint(\"left open\")",
			"11 bullet [Later] The café by the gate opens at seven",
		},
	} {
		t.Run(file, func(t *testing.T) {
			log := memtest.Must(logs.Read(memtest.Garden, "memory/"+file))
			got := memtest.Each(log.Entries, func(e memory.Entry) string {
				return fmt.Sprintf("%d %s%s [%s] %s", e.Line, e.Kind, e.Speaker, e.Heading, curate.Draft(e))
			})
			memtest.Expect(t, append(got, memtest.Each(log.Folds, func(f memory.Fold) string { return fmt.Sprintf("%d-%d %s", f.Line, f.EndLine, f.Label) })...), want...)
		})
	}
}

func TestALogSavedAnotherWayHasTheSameEntries(t *testing.T) {
	days, _ := logs.List(memtest.Garden)
	show := func(e memory.Entry) string { return fmt.Sprint(e.ID, e.Line, e.EndLine, e.Kind, e.Heading) }
	for _, file := range logs.FilesOf(days) {
		clean := string(memtest.Must(os.ReadFile(filepath.Join(memtest.Garden, file))))
		for _, saved := range []string{
			mdscan.ByteOrderMark + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), strings.TrimSuffix(clean, "\n"),
			strings.ReplaceAll(clean, "\n", " \n"), strings.ReplaceAll(clean, " ", "\u00a0"),
			norm.NFD.String(clean), strings.ReplaceAll(clean, "\n- ", "\n* "),
			memtest.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		} {
			memtest.Expect(t, memtest.Each(logs.Parse(file, []byte(saved)).Entries, show), memtest.Each(logs.Parse(file, []byte(clean)).Entries, show)...)
		}
	}
}

func TestCuttingALogIntoEntriesBaresNoSecret(t *testing.T) {
	const secret = "Xk93jdh2" + "Lq8a7sd6f5MzEfYyjiWA4R4M2bS1GB4t7NXp98C3SC6dVMvDuictGeur"
	const key = "PGP PRIVATE" + " KEY BLOCK-----\n"
	log := logs.Parse(memtest.SomeLog, []byte("-----BEGIN "+key+"\n"+secret+"\n-----END "+key+"\n**Password:**\n- "+secret[:14]+"\n"))
	if masked := strings.Join(memtest.Each(log.Entries, memory.Entry.Masked), "\n"); len(log.Entries) != 2 || strings.Contains(masked, secret[:8]) {
		t.Errorf("got %q", masked)
	}
}

// Ledgers hold marks by id, so a change to how ids are made would lose them all.
func TestIdsAreThoseThatLedgersHold(t *testing.T) {
	entry := memtest.Must(logs.Read(memtest.Garden, "memory/2026-03-02.md")).Entries[0]
	memtest.Expect(t, []string{entry.ID, memtest.NoteID(memtest.GardenMemory(), "north bed")}, "20260302-7fd379d33e", "m-3b51dd2435")
}

func TestRepeatsHaveIdsOfTheirOwn(t *testing.T) {
	const text = "## 09:00\n- ok\n## 10:00\n- ok\n- ok\n- ok\n"
	var ids []string
	for _, file := range []string{memtest.SomeLog, "memory/2026-03-05.md", "memory/2026-03-04-b.md", "memory/boat/2026-03-04.md"} {
		ids = append(ids, memtest.IDs(logs.Parse(file, []byte(text)).Entries)...)
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(ids))); len(distinct) != 16 {
		t.Errorf("ids %v", ids)
	}
	memtest.Expect(t, memtest.IDs(logs.Parse("memory/archive/2026/2026-03-04.md", []byte(text)).Entries), ids[:4]...)
}

func TestFindTakesUniquePrefixes(t *testing.T) {
	want := memtest.Must(logs.Read(memtest.Garden, "memory/2026-03-03-0915.md")).Entries[0].ID
	memtest.Expect(t, memtest.IDs(memtest.Must(logs.Find(memtest.Garden, []string{strings.ToUpper(want[:13]), want}))), want)
	if _, err := logs.Find(memtest.Garden, []string{"20260303"}); err == nil || !strings.Contains(err.Error(), "more than one") {
		t.Errorf("a whole day: %v", err)
	}
	if _, err := logs.Find(memtest.Garden, []string{"20260303-zz"}); !errors.Is(err, logs.ErrNoSuchEntry) {
		t.Errorf("an unknown id: %v", err)
	}
}

func TestTheHeadOfALargeLogHasTheSameIds(t *testing.T) {
	workspace := t.TempDir()
	memtest.Write(t, workspace, memtest.SomeLog, memtest.InventedLog(1, 200<<10))
	head := memtest.Must(logs.ReadHead(workspace, memtest.SomeLog))
	whole := memtest.Must(logs.Read(workspace, memtest.SomeLog))
	if n := len(head.Entries); !head.Partial || n < 100 || !slices.Equal(head.Entries, whole.Entries[:n]) {
		t.Errorf("the head has %d entries, and they are not the first of the whole", n)
	}
}

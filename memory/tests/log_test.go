package tests

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"familiar/memory"
	"familiar/memory/curate"
	"familiar/memory/logs"
	"familiar/memory/recall"
	"familiar/model"
	"familiar/model/mdscan"
)

const (
	garden  = "../../testdata/memory"
	someLog = "memory/2026-03-04.md"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func each[T any](list []T, show func(T) string) []string {
	shown := make([]string, len(list))
	for i, item := range list {
		shown[i] = show(item)
	}
	return shown
}

func idsOf(entries []memory.Entry) []string {
	return each(entries, func(e memory.Entry) string { return e.ID })
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func write(t testing.TB, workspace, file, content string) {
	t.Helper()
	path := filepath.Join(workspace, file)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestListGroupsFilesByDay(t *testing.T) {
	days, problems := logs.List(garden)
	expect(t, each(days, func(d logs.Day) string { return fmt.Sprint(d.Label, d.Files) }),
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
			log := must(logs.Read(garden, "memory/"+file))
			got := each(log.Entries, func(e memory.Entry) string {
				return fmt.Sprintf("%d %s%s [%s] %s", e.Line, e.Kind, e.Speaker, e.Heading, curate.Draft(e))
			})
			expect(t, append(got, each(log.Folds, func(f logs.Fold) string { return fmt.Sprintf("%d-%d %s", f.Line, f.EndLine, f.Label) })...), want...)
		})
	}
}

func TestASectionMergesIntoOneDraft(t *testing.T) {
	log := must(logs.Read(garden, "memory/2026-03-02.md"))
	expect(t, []string{curate.Draft(log.Section(log.Entries[1])...)},
		"Greenhouse: Glass for the north wall ordered, due Friday; The glazier takes phone orders only; closed on Mondays; Seedlings: Tomatoes pricked out; Buy more trays")
}

func TestALogSavedAnotherWayHasTheSameEntries(t *testing.T) {
	days, _ := logs.List(garden)
	show := func(e memory.Entry) string { return fmt.Sprint(e.ID, e.Line, e.EndLine, e.Kind, e.Heading) }
	for _, file := range logs.FilesOf(days) {
		clean := string(must(os.ReadFile(filepath.Join(garden, file))))
		for _, saved := range []string{
			mdscan.ByteOrderMark + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), strings.TrimSuffix(clean, "\n"),
			strings.ReplaceAll(clean, "\n", " \n"), strings.ReplaceAll(clean, " ", "\u00a0"),
			norm.NFD.String(clean), strings.ReplaceAll(clean, "\n- ", "\n* "),
			must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		} {
			expect(t, each(logs.Parse(file, []byte(saved)).Entries, show), each(logs.Parse(file, []byte(clean)).Entries, show)...)
		}
	}
}

func TestCuttingALogIntoEntriesBaresNoSecret(t *testing.T) {
	const secret = "Xk93jdh2" + "Lq8a7sd6f5MzEfYyjiWA4R4M2bS1GB4t7NXp98C3SC6dVMvDuictGeur"
	const key = "PGP PRIVATE" + " KEY BLOCK-----\n"
	log := logs.Parse(someLog, []byte("-----BEGIN "+key+"\n"+secret+"\n-----END "+key+"\n**Password:**\n- "+secret[:14]+"\n"))
	if masked := strings.Join(each(log.Entries, memory.Entry.Masked), "\n"); len(log.Entries) != 2 || strings.Contains(masked, secret[:8]) {
		t.Errorf("got %q", masked)
	}
}

// Ledgers hold marks by id, so a change to how ids are made would lose them all.
func TestIdsAreThoseThatLedgersHold(t *testing.T) {
	entry := must(logs.Read(garden, "memory/2026-03-02.md")).Entries[0]
	expect(t, []string{entry.ID, idOf(gardenMemory(), "north bed")}, "20260302-7fd379d33e", "m-3b51dd2435")
}

func TestRepeatsHaveIdsOfTheirOwn(t *testing.T) {
	const text = "## 09:00\n- ok\n## 10:00\n- ok\n- ok\n- ok\n"
	var ids []string
	for _, file := range []string{someLog, "memory/2026-03-05.md", "memory/2026-03-04-b.md", "memory/boat/2026-03-04.md"} {
		ids = append(ids, idsOf(logs.Parse(file, []byte(text)).Entries)...)
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(ids))); len(distinct) != 16 {
		t.Errorf("ids %v", ids)
	}
	expect(t, idsOf(logs.Parse("memory/archive/2026/2026-03-04.md", []byte(text)).Entries), ids[:4]...)
}

func TestFindTakesUniquePrefixes(t *testing.T) {
	want := must(logs.Read(garden, "memory/2026-03-03-0915.md")).Entries[0].ID
	expect(t, idsOf(must(logs.Find(garden, []string{strings.ToUpper(want[:13]), want}))), want)
	if _, err := logs.Find(garden, []string{"20260303"}); err == nil || !strings.Contains(err.Error(), "more than one") {
		t.Errorf("a whole day: %v", err)
	}
	if _, err := logs.Find(garden, []string{"20260303-zz"}); !errors.Is(err, logs.ErrNoSuchEntry) {
		t.Errorf("an unknown id: %v", err)
	}
}

func TestTheHeadOfALargeLogHasTheSameIds(t *testing.T) {
	workspace := t.TempDir()
	write(t, workspace, someLog, inventedLog(1, 200<<10))
	head := must(logs.ReadHead(workspace, someLog))
	whole := must(logs.Read(workspace, someLog))
	if n := len(head.Entries); !head.Partial || n < 100 || !slices.Equal(head.Entries, whole.Entries[:n]) {
		t.Errorf("the head has %d entries, and they are not the first of the whole", n)
	}
}

func TestABadLogHidesNoOther(t *testing.T) {
	workspace := t.TempDir()
	write(t, workspace, someLog, "- fine\n")
	write(t, workspace, "memory/2026-03-05.md", "- fine")
	dayLogs := filepath.Join(workspace, "memory")
	if err := errors.Join(os.Truncate(dayLogs+"/2026-03-05.md", model.MaxDocumentBytes+1), syscall.Mkfifo(dayLogs+"/2026-03-06.md", 0o600),
		os.Symlink("2026-03-07.md", dayLogs+"/2026-03-07.md"), os.Symlink(".", dayLogs+"/again"), os.Symlink("..", dayLogs+"/up")); err != nil {
		t.Fatal(err)
	}
	days, _ := logs.List(workspace)
	index, loadProblems := recall.Load(t.Context(), workspace, days, nil)
	found, searchProblems := recall.Search(workspace, model.MemoryFile, nil, "fine", 0)
	if len(found) != 1 || len(index.Search("fine")) != 1 {
		t.Errorf("found %v", found)
	}
	for _, problems := range [][]model.Problem{loadProblems, searchProblems} {
		expect(t, each(problems, func(p model.Problem) string { return p.File }), "memory/2026-03-07.md", "memory/2026-03-06.md", "memory/2026-03-05.md")
		if !strings.Contains(problems[2].Message, "32 MiB") {
			t.Errorf("the limit is not named: %v", problems[2])
		}
	}
}

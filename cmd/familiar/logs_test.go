package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"familiar/memory"
	"familiar/memory/memtest"
	"familiar/ward/ledger"
)

func textsOf(entries []memory.Entry) []string {
	return memtest.Each(entries, func(e memory.Entry) string { return e.Text })
}

func TestAHistoryIsReviewedByDayAndById(t *testing.T) {
	d := newBareDesk(t)
	d.put("memory/HISTORY.md", "[2026-03-04 09:15] Mira asked for tea.\n\n[2026-03-05 08:00] Mira takes the early train.\n")
	d.put("memory/history.jsonl", `{"cursor": 1, "timestamp": "2026-03-06 08:00", "content": "- No walnuts.\n- No figs."}`)
	memtest.Expect(t, textsOf(d.listed("list", "--day", "2026-03-04")), "Mira asked for tea.")
	d.familiar("", "memory", "skip", "--day", "2026-03-05")
	d.familiar("", "memory", "promote", d.listed("search", "walnuts")[0].ID)
	memtest.Expect(t, textsOf(d.listed("list", "--queued")), "No figs.", "Mira asked for tea.")
	if kept := d.read("MEMORY.md"); !strings.Contains(kept, "- No walnuts.") {
		t.Errorf("MEMORY.md has %q", kept)
	}
}

func TestDoctorNamesWhatIsNotReadBriefly(t *testing.T) {
	d := newBareDesk(t)
	d.put("memory/2026/03/04.md", "- a\n")
	d.put("memory/dreaming/2026-03-04.md", "- a\n")
	for i := range 12 {
		d.put(fmt.Sprintf("memory/%c.txt", 'a'+i), "")
		d.put(fmt.Sprintf("memory/%c.md", 'a'+i), "- caf\xe9\n")
	}
	d.mentions("doctor", "1 log and 12 topic files", "(not Markdown): memory/a.txt", "memory/j.txt and 2 more",
		"memory/dreaming/", "memory/a.md:1: is not UTF-8", "2 more files")
}

func TestAnOlderLedgerQueuesOnlyTheLastWeekOfNewlyReadLogs(t *testing.T) {
	t.Parallel()
	n := newNewcomer(t)
	n.must(os.RemoveAll(n.paths.State))
	n.must(os.MkdirAll(n.paths.State, 0o700))
	n.put(filepath.Join(n.paths.State, ledger.FileName), n.get("../../testdata/ledgers/1/ledger.db"))
	write := func(day int) {
		memtest.Write(t, n.paths.Workspace, fmt.Sprintf("memory/2026/04/%d.md", day), fmt.Sprintf("- day %d.\n", day))
	}
	memtest.Write(t, n.paths.Workspace, "memory/2026-04-01.md", "- usual\n")
	for day := 1; day <= 9; day++ {
		write(day)
	}
	for _, later := range []int{10, 11} { // the week does not move on as logs are added
		n.run(0, "memory list --queued --day 2026-04-01", "usual")
		n.run(0, "memory list --queued --day 2026-04-02", "Nothing waits")
		n.run(0, "memory list --queued --day 2026-04-03", "day 3.")
		write(later)
	}
}

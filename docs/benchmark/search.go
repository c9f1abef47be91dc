package main

import (
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"familiar/memory/recall"
)

func (l *lab) searching(many workspace) {
	many.cli("", "memory", "search", "--index")()
	within("`memory search` over 3,650 logs", "`rg -i`", many.searchAgainstRipgrep(needle), 2)
	most := l.newWorkspace(36_500, 4<<10, 8<<10)
	first := fmt.Sprintf("%.0f ms", most.cli(needle, "memory", "search", needle)())
	row("The first `memory search` over 36,500 logs, with no index", "", "", first, "", "")
	rest := fmt.Sprintf("%.0f ms", most.cli("", "memory", "search", "--index")())
	row("The building of its index, in the background after that", "", "", rest, "", "")
	faster("`memory search` over 36,500 logs", "`rg -i`", most.searchAgainstRipgrep(needle), 3)
	under("In the app over 36,500 logs, from `/` and a word to its results", medians(l.runs, most.toResults)[0], 100)
	under("The search behind each keystroke after that, at the 95th percentile", most.keystrokes(), 16)
	long := l.newWorkspace(1, 1<<20, 8<<10)
	within("`memory search` over one 1 MB log", "`rg -i`", long.searchAgainstRipgrep(newest), 2)
}

func (w workspace) searchAgainstRipgrep(word string) []float64 {
	query := strings.ToLower(word)
	return medians(4*w.runs,
		process(func() *exec.Cmd { return w.command(w.Workspace, "rg", "-i", query, "memory", "MEMORY.md") }, "", word),
		w.cli(word, "memory", "search", query))
}

// toResults times the first search of an app that has just started.
func (w workspace) toResults() float64 {
	defer w.daemon(w.familiar("enforcer"))()
	s := openScreen(w.familiar("tui")).typeAhead("4")
	defer s.close()
	s.until(newest)
	s.until("enforcer service")
	return s.press("/" + strings.ToLower(needle)).until(needle)
}

// keystrokes types queries of the logs' own words, and searches at each letter as the app does.
// The screen cannot show when a search has ended whose results are those of the last.
func (w workspace) keystrokes() float64 {
	const queries, wordsInEach, screenful = 10, 4, 20
	searcher := recall.NewSearcher(recall.Options{Paths: w.Paths, Watched: true})
	defer searcher.Close()
	check(searcher.Update(context.Background()))
	var times []float64
	for day := range uint64(queries) {
		_, bullet, _ := strings.Cut(prose(100*day+1, 1), "\n- ")
		query := strings.Join(strings.Fields(bullet)[:wordsInEach], " ")
		for typed := range len(query) {
			soFar := recall.Query{Text: query[:typed+1], Typing: true, Limit: screenful}
			start := time.Now()
			must(searcher.Search(context.Background(), soFar))
			times = append(times, milliseconds(time.Since(start)))
		}
	}
	slices.Sort(times)
	return times[len(times)*95/100]
}

package main

import (
	"flag"
	"fmt"
	"log"
	"path/filepath"
	"strings"
	"time"
)

const (
	sweepRuns = 3
	// dailyLimit is the milliseconds that anything which a person does daily may take.
	dailyLimit = 200
)

// column is one workspace of the sweep.
type column struct {
	name                   string
	create                 func() workspace
	waiting, events, calls int
}

// columns are the real workspaces that the command line names, or else three generated ones.
func (l *lab) columns() (all []column) {
	for _, dir := range flag.Args() {
		all = append(all, column{filepath.Base(dir), func() workspace { return l.copyOf(dir) }, 3, 0, 10_000})
	}
	if all != nil {
		return all
	}
	sized := func(days, memoryBytes int) func() workspace {
		return func() workspace { return l.newWorkspace(days, 4<<10, memoryBytes) }
	}
	return []column{
		{"small", sized(30, 8<<10), 3, 0, 1000},
		{"large", sized(3650, 100<<10), 90, 100_000, 1_000_000},
		{"ten times large", sized(36_500, 1<<20), 900, 1_000_000, 10_000_000},
	}
}

// sweep times every interface on each workspace, to show what grows faster than its job.
func (l *lab) sweep() {
	var names []string
	cells := map[string][]string{}
	titles := []string{"Milliseconds"}
	for _, c := range l.columns() {
		titles = append(titles, c.name)
		began := time.Now()
		t := timer{c.create(), func(name string, side func() float64) {
			if !strings.Contains(name, l.only) {
				return
			}
			if cells[name] == nil {
				names = append(names, name)
			}
			cell := l.sweepCell(side)
			log.Printf("%s: %s: %s", c.name, name, cell)
			cells[name] = append(cells[name], cell)
		}}
		t.age(c.events, c.calls)
		t.cli("", "memory", "search", "--index")()
		waiting := t.proposals(c.waiting + 2*(sweepRuns+2))
		log.Printf("%s: made in %v", c.name, time.Since(began).Round(time.Second))
		t.all(waiting)
	}
	header(titles...)
	for _, name := range names {
		row(append([]string{name}, cells[name]...)...)
	}
}

// sweepCell gives a median, or one run if that takes over a second. A row that fails does not end the sweep.
func (l *lab) sweepCell(side func() float64) (cell string) {
	defer func() {
		if recover() != nil { // log.Panic has said why
			cell = "**failed**"
		}
	}()
	elapsed := side()
	if elapsed < 1000 && l.runs > 1 {
		samples := make([]float64, sweepRuns)
		for i := range samples {
			samples[i] = side()
		}
		elapsed = median(samples)
	}
	switch {
	case elapsed < 10:
		return fmt.Sprintf("%.1f", elapsed)
	case elapsed > dailyLimit:
		return fmt.Sprintf("**%.0f**", elapsed)
	}
	return fmt.Sprintf("%.0f", elapsed)
}

// timer times the rows of one column.
type timer struct {
	workspace
	time func(name string, side func() float64)
}

// all keeps an order in which no row spoils a later one: those that add a log for today come last.
func (t timer) all(waiting []string) {
	t.reading(waiting[0])
	stop := t.daemon(t.familiar("enforcer"))
	t.panes()
	stop()
	t.deciding(waiting)
	t.curating()
	defer t.daemon(t.familiar("enforcer"))()
	t.wiring()
	t.personSocket(waiting[len(waiting)-1])
	t.agentSocket(waiting[len(waiting)-1])
	t.tools()
}

// panes times the first visit to each, from the key to its content on screen.
func (t timer) panes() {
	t.time("the app, to its opening screen", func() float64 {
		s := openScreen(t.familiar("tui"))
		defer s.close()
		return s.until("enforcer service")
	})
	for _, pane := range []struct{ name, keys, text string }{
		{"Proposals", "2", "intake"}, {"Holds", "3", "habit_20"}, {"Logs", "4", newest},
		{"Logs, search", "4/" + strings.ToLower(needle), needle},
		{"Memory", "5", "MEMORY.md:"}, {"History", "6", "e-"}, {"Activity", "7", "enter lists the calls"},
		{"Digest", "0", "accept"},
	} {
		t.time("pane "+pane.name, func() float64 {
			s := openScreen(t.familiar("tui"))
			defer s.close()
			s.until("enforcer service")
			return s.press(pane.keys).until(pane.text)
		})
	}
}

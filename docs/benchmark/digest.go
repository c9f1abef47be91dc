package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"familiar/docs/benchmark/weeks"
	"familiar/memory/suggest"
)

// flagsRead is how many of the findings of `memory check` a person is taken to read.
const flagsRead = 10

// digestExam marks the built program's digest and check against labelled weeks.
type digestExam struct {
	*lab
	data, part string
	// prompts gets each week's request for a drafter, and replies has the answers. Either may be empty.
	prompts, replies string
}

// tally is a row of the table.
type tally struct {
	weeks.Marks
	// words is the most that any week takes to read.
	words int
	// flagged of the findings that were read are of outdated notes, and at most findable could be.
	flagged, findings, findable int
}

func (t *tally) add(other tally) {
	t.Add(other.Marks)
	t.words = max(t.words, other.words)
	t.flagged += other.flagged
	t.findings += other.findings
	t.findable += other.findable
}

func (t tally) print(name string) {
	share := func(part, whole int) string {
		return fmt.Sprintf("%d of %d (%.2f)", part, whole, float64(part)/float64(max(whole, 1)))
	}
	row(name, share(t.Right, t.Cards), share(t.Covered, t.Musts),
		share(t.flagged, t.findings), strconv.Itoa(t.findable), strconv.Itoa(t.words))
}

func (e digestExam) run() {
	header("Week", "Cards that are right", "Must-keeps covered",
		"Outdated among the first 10 flagged", "Outdated notes, up to 10 a week", "Most words")
	for _, part := range []string{"tune", "held"} {
		if e.part != "" && e.part != part {
			continue
		}
		var offline, drafted tally
		for _, week := range must(weeks.Read(e.data, part)) {
			w := weekExam{e, week, filepath.Join(e.dir, part, week.Name)}
			w.copyWorkspace()
			w.writePrompt()
			marks := w.mark(w.cards("--offline"))
			marks.add(w.markCheck())
			marks.print(week.Name)
			offline.add(marks)
			if reply := w.reply(); reply != "" {
				cards := w.cards("--from", reply)
				marks = w.mark(cards)
				marks.add(w.markFlags(notesChangedBy(cards)))
				marks.print(week.Name + ", drafted")
				drafted.add(marks)
			}
		}
		offline.print("**" + part + ", offline**")
		if drafted.Cards > 0 {
			drafted.print("**" + part + ", drafted**")
		}
	}
}

// weekExam is the exam of one week, on a copy of its workspace.
type weekExam struct {
	digestExam
	week      weeks.Week
	workspace string
}

// copyWorkspace takes only the Markdown and the runtime's history, which is all that a digest reads.
func (w weekExam) copyWorkspace() {
	check(filepath.WalkDir(w.week.Workspace, func(path string, entry os.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || !slices.Contains([]string{".md", ".jsonl"}, filepath.Ext(path)) {
			return err
		}
		to := filepath.Join(w.workspace, must(filepath.Rel(w.week.Workspace, path)))
		check(os.MkdirAll(filepath.Dir(to), 0o700))
		return os.WriteFile(to, must(os.ReadFile(path)), 0o600)
	}))
}

func (w weekExam) memory(args ...string) []byte {
	_, out := timed(w.command(w.workspace, "familiar", append([]string{"memory"}, args...)...), "")
	return []byte(out)
}

func (w weekExam) digest(args ...string) []byte {
	return w.memory(append([]string{"digest", "--days", strconv.Itoa(len(w.week.Days))}, args...)...)
}

func (w weekExam) writePrompt() {
	if w.prompts != "" {
		check(os.MkdirAll(w.prompts, 0o700))
		check(os.WriteFile(filepath.Join(w.prompts, w.week.Name+".txt"), w.digest("--prompt"), 0o600))
	}
}

// reply returns the path of the drafter's answer for this week, if there is one.
func (w weekExam) reply() string {
	path := must(filepath.Abs(filepath.Join(w.replies, w.week.Name+".json")))
	if _, err := os.Stat(path); w.replies == "" || err != nil {
		return ""
	}
	return path
}

func (w weekExam) cards(args ...string) []weeks.Card {
	var cards []weeks.Card
	check(json.Unmarshal(w.digest(append(args, "--json")...), &cards))
	return cards
}

// notesChangedBy returns the first notes that cards replace or retire, each as a card with nothing else.
func notesChangedBy(cards []weeks.Card) []weeks.Card {
	var flagged []weeks.Card
	for _, card := range cards {
		if card.Note.File != "" && len(flagged) < flagsRead {
			flagged = append(flagged, weeks.Card{Note: card.Note})
		}
	}
	return flagged
}

func (w weekExam) mark(cards []weeks.Card) tally {
	t := tally{Marks: w.week.Mark(cards)}
	for _, card := range cards {
		t.words += suggest.Length(card.Text)
	}
	return t
}

func (w weekExam) markCheck() tally {
	var findings []struct {
		Kind string
		Note weeks.Place
	}
	check(json.Unmarshal(w.memory("check", "--json"), &findings))
	var flagged []weeks.Card
	for _, f := range findings[:min(len(findings), flagsRead)] {
		if f.Kind == "stale" {
			flagged = append(flagged, weeks.Card{Note: f.Note})
		}
	}
	return w.markFlags(flagged)
}

func (w weekExam) markFlags(flagged []weeks.Card) tally {
	return tally{
		flagged: w.week.Mark(flagged).Right, findings: len(flagged), findable: min(len(w.week.Outdated), flagsRead),
	}
}

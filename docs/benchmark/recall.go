package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"familiar/memory"
	"familiar/memory/logs"
	"familiar/memory/recall"
	"familiar/model"
)

const (
	// resultsAsked is more than ever fit in charactersRead.
	resultsAsked   = 40
	charactersRead = 2000
)

// exam measures how often search finds the answers to questions, on data that is not ours to ship.
type exam struct {
	*lab
	data string
	// part is "tune", "held" or empty for both.
	part string
	// misses lists each question that has no answer in our first ten.
	misses bool
}

type question struct {
	Question string
	Answers  []place
}

type place struct {
	File    string
	Line    int
	EndLine int `json:"end_line"`
}

// ranker returns the entries that answer a question, the best first.
type ranker func(question string) []memory.Entry

// marks add up a ranker's results over questions.
type marks struct{ questions, at5, at10, inCharacters, hits float64 }

// sheet has the marks of plain FTS5, and ours.
type sheet struct{ plain, ours marks }

func (e exam) run() {
	e.locomo()
	fmt.Println()
	e.realWorkspaces()
}

func (e exam) takes(part string) bool { return e.part == "" || e.part == part }

func (e exam) realWorkspaces() {
	header("Real workspaces: an answer in the first 10", "Questions", "Plain FTS5", "Ours", "Target")
	for _, part := range []string{"tune", "held"} {
		if !e.takes(part) {
			continue
		}
		var all sheet
		for _, file := range must(filepath.Glob(filepath.Join(e.data, "questions", part, "*.jsonl"))) {
			if name := strings.TrimSuffix(filepath.Base(file), ".jsonl"); strings.Contains(part+"/"+name, e.only) {
				var one sheet
				e.sit(filepath.Join(e.data, part, name), readQuestions(file), &one, &all)
				one.hitsRow(name, "")
			}
		}
		if all.ours.questions == 0 {
			row("no questions in "+filepath.Join(e.data, "questions", part), "", "", "", "")
		} else {
			all.hitsRow("**All of `"+part+"`**", verdict("0.85", all.ours.hits >= 0.85*all.ours.questions))
		}
	}
}

func (s sheet) hitsRow(name, target string) {
	row(name, fmt.Sprint(s.ours.questions), s.plain.mean(s.plain.hits), s.ours.mean(s.ours.hits), target)
}

func readQuestions(file string) (questions []question) {
	for lines := json.NewDecoder(strings.NewReader(string(must(os.ReadFile(file))))); lines.More(); {
		var q question
		check(lines.Decode(&q))
		questions = append(questions, q)
	}
	return questions
}

// sit puts questions to both rankers, on the day of the workspace's newest log. It writes nothing there.
func (e exam) sit(workspace string, questions []question, sheets ...*sheet) {
	workspace = must(filepath.Abs(workspace))
	var today time.Time
	if days, _ := logs.List(workspace); len(days) > 0 {
		today, _ = time.Parse(time.DateOnly, days[0].Label)
	}
	searcher := recall.NewSearcher(recall.Options{
		Paths: model.Paths{Workspace: workspace, State: must(os.MkdirTemp(e.dir, "state"))},
		Now:   func() time.Time { return today }, Watched: true,
	})
	defer searcher.Close()
	check(searcher.Update(context.Background()))
	plain, done := plainRanker(entriesOf(workspace))
	defer done()

	for _, q := range questions {
		answer := must(searcher.Search(context.Background(), recall.Query{Text: q.Question, Limit: resultsAsked}))
		var ours []memory.Entry
		for _, result := range answer.Results {
			ours = append(ours, result.Entry)
		}
		theirs := plain(q.Question)
		for _, s := range sheets {
			s.ours.add(q, ours)
			s.plain.add(q, theirs)
		}
		if e.misses && q.shareIn(ours, 10) == 0 {
			fmt.Fprintf(os.Stderr, "missed in %s: %s %v\n", filepath.Base(workspace), q.Question, q.Answers)
		}
	}
}

// shareIn is the share of a question's answers that the first results overlap.
func (q question) shareIn(results []memory.Entry, first int) float64 {
	found := 0
	for _, answer := range q.Answers {
		if slices.ContainsFunc(results[:min(first, len(results))], func(e memory.Entry) bool {
			return e.File == answer.File && e.Line <= answer.EndLine && answer.Line <= e.EndLine
		}) {
			found++
		}
	}
	return float64(found) / float64(len(q.Answers))
}

func (m *marks) add(q question, results []memory.Entry) {
	read := 0
	fitting := 0
	for _, e := range results {
		if read += utf8.RuneCountInString(e.Speaker + e.Text); read <= charactersRead {
			fitting++
		}
	}
	m.questions++
	m.at5 += q.shareIn(results, 5)
	m.at10 += q.shareIn(results, 10)
	m.inCharacters += q.shareIn(results, fitting)
	if q.shareIn(results, 10) > 0 {
		m.hits++
	}
}

func (m marks) mean(sum float64) string { return fmt.Sprintf("%.3f", sum/m.questions) }

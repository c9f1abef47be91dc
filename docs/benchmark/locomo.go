package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"familiar/model"
	"familiar/model/words"
)

// conversation is one of LoCoMo's ten.
type conversation struct {
	// Sessions has the keys session_N and session_N_date_time.
	Sessions map[string]json.RawMessage `json:"conversation"`
	QA       []struct {
		Question string
		Evidence []string
		Category int
	}
}

// turnID is a session's number and a turn's.
type turnID [2]int

func (e exam) locomo() {
	const tuningConversations = 7
	header("LoCoMo: evidence found", "Questions", "In the first 5", "In the first 10", "In 2,000 characters")
	file := filepath.Join(e.data, "locomo10.json")
	content, err := os.ReadFile(file)
	const name = "locomo"
	if err != nil || !strings.Contains(name, e.only) {
		row(file+" is not read", "", "", "", "")
		return
	}
	var conversations []conversation
	check(json.Unmarshal(content, &conversations))
	var all sheet
	for i, c := range conversations {
		if i < tuningConversations && e.takes("tune") || i >= tuningConversations && e.takes("held") {
			w := workspace{e.lab, model.Paths{Workspace: must(os.MkdirTemp(e.dir, fmt.Sprint("locomo", i+1, "-")))}}
			e.sit(w.Workspace, c.questions(c.writeLogs(w)), &all)
		}
	}
	all.plain.sharesRow("Plain FTS5")
	all.ours.sharesRow("Ours")
	target := func(sum, least float64) string {
		return verdict(fmt.Sprintf("%.2f", least), sum >= least*all.ours.questions)
	}
	row("Target", "", target(all.ours.at5, 0.72), target(all.ours.at10, 0.8), target(all.ours.inCharacters, 0.8))
}

func (m marks) sharesRow(name string) {
	row(name, fmt.Sprint(m.questions), m.mean(m.at5), m.mean(m.at10), m.mean(m.inCharacters))
}

// writeLogs makes a log of each session and a bullet of each turn, and returns where the turns are.
func (c conversation) writeLogs(w workspace) map[turnID]place {
	w.write("SOUL.md", "# Soul\n")
	places := map[turnID]place{}
	var files []string
	for n := 1; c.Sessions[fmt.Sprint("session_", n)] != nil; n++ {
		var turns []struct {
			Speaker, Text string
			ID            string `json:"dia_id"`
		}
		var when string
		check(json.Unmarshal(c.Sessions[fmt.Sprint("session_", n)], &turns))
		check(json.Unmarshal(c.Sessions[fmt.Sprint("session_", n, "_date_time")], &when))
		at := must(time.Parse("3:04 pm on 2 January, 2006", when))
		file := at.Format("memory/2006-01-02.md")
		if slices.Contains(files, file) {
			file = at.Format("memory/2006-01-02-1504.md")
		}
		files = append(files, file)
		lines := []string{"# " + at.Format(time.DateOnly), ""}
		for _, turn := range turns {
			lines = append(lines, "- "+turn.Speaker+": "+words.OneLine(turn.Text))
			places[turnIDs(turn.ID)[0]] = place{file, len(lines), len(lines)}
		}
		w.write(file, strings.Join(lines, "\n")+"\n")
	}
	return places
}

// questions leaves out the fifth category, which has no answers, and evidence that names no turn.
func (c conversation) questions(places map[turnID]place) (questions []question) {
	const unanswerable = 5
	for _, qa := range c.QA {
		q := question{Question: qa.Question}
		for _, id := range turnIDs(strings.Join(qa.Evidence, " ")) {
			if at, ok := places[id]; ok && !slices.Contains(q.Answers, at) {
				q.Answers = append(q.Answers, at)
			}
		}
		if qa.Category != unanswerable && len(q.Answers) > 0 {
			questions = append(questions, q)
		}
	}
	return questions
}

// turnPattern allows for the few ids that are malformed.
var turnPattern = regexp.MustCompile(`D:?(\d+):(\d+)`)

func turnIDs(text string) (ids []turnID) {
	for _, match := range turnPattern.FindAllStringSubmatch(text, -1) {
		ids = append(ids, turnID{must(strconv.Atoi(match[1])), must(strconv.Atoi(match[2]))})
	}
	return ids
}

package logs_test

import (
	"fmt"
	"strings"
	"testing"

	"familiar/model"
	"familiar/tui/tuitest"
)

const peopleFile = "memory/people.md"

func withPeople(t *testing.T) func(string) {
	return tuitest.Having(t, peopleFile, "## Friends\n\n- Odile keeps bees.\n- Tomas is allergic to walnuts.\n")
}

func TestAQuestionFromAnyPaneLeadsToATopicFileAndBack(t *testing.T) {
	r := tuitest.New(t, withPeople(t))
	r.Resize(80, 24)
	r.Press("F")
	r.TypeText("who is allergic to a walnut?")
	r.IsOn("✦ people.md › Friends")
	r.Sees("curated", "Odile keeps bees")
	if !strings.Contains(r.Frame(), r.Match.Render("walnuts")) {
		t.Errorf("the word is not marked:\n%q", r.Frame())
	}
	r.Press("enter enter")
	r.Sees("▸5 Memory")
	r.IsOn("Tomas is allergic")
	r.Press("esc")
	r.IsOn("✦ people.md")
	r.Press("esc")
	r.Sees("▸1 Soul")
}

func TestAResultLeadsToItsDayAndBackToTheResults(t *testing.T) {
	r := tuitest.New(t)
	r.Press("4 j /")
	r.TypeText("xylophone")
	r.Sees("Nothing found")
	r.Press("esc")
	r.IsOn("Three fetches")
	r.Press("/")
	r.TypeText("herons")
	r.Press("enter enter")
	r.Sees("Tue 3 Mar 2026")
	r.IsOn("Counted 14 herons")
	r.Press("esc")
	r.IsOn("log 3 Mar")
	r.Press("p enter")
	r.Remembers("Counted 14 herons")
}

func TestExactSearchTakesWordsAsTypedAndListsEveryMatch(t *testing.T) {
	var log strings.Builder
	for i := range 200 {
		fmt.Fprintf(&log, "- Unmoored punt %d.\n", i)
	}
	r := tuitest.New(t, tuitest.Having(t, tuitest.OlderLog, log.String()))
	r.Press("F")
	r.TypeText("punts")
	r.Sees("Best first", "Unmoored punt")
	r.Press("ctrl+x")
	r.Sees("Exact", "Nothing found")
	r.Press("ctrl+u")
	r.TypeText("moored")
	r.Sees("20+ found")
	r.Press("enter G G G")
	r.Sees("200 found", "punt 199")
}

func TestResultsShowRepeatsAndWhichIsNewer(t *testing.T) {
	const repeated = "- The wiki backup ran without a fault.\n"
	r := tuitest.New(t, tuitest.Having(t,
		"memory/2026-02-01.md", repeated, "memory/2026-02-02.md", repeated,
		"memory/2026-02-03.md", "- The wiki listens on port 8642.\n",
		"memory/2026-02-20.md", "- The wiki listens on port 9100.\n"))
	r.Press("F")
	r.TypeText("wiki")
	r.Sees("×2", "newer", "older", "3 found")
}

func TestResultsFollowTheFilesAndHideSecrets(t *testing.T) {
	r := tuitest.New(t, withPeople(t))
	r.Press("F")
	r.TypeText("gauge")
	r.WriteFile(peopleFile, "- The gauge uses "+tuitest.PlantedKey()+"\n")
	r.Sees("The gauge uses")
	r.Lacks("a1B2c3")
}

func TestAHistoryOfJSONIsShownAsText(t *testing.T) {
	r := tuitest.New(t, tuitest.Lacking(t, model.LogsDir), tuitest.Having(t, "memory/history.jsonl",
		`{"cursor":1,"timestamp":"2026-03-01 09:00","content":"- Oiled the gate.\n- Fed the cat."}`+"\n"+
			`{"cursor":2,"timestamp":"2026-03-02 09:00","content":"- Mended the net."}`+"\n"))
	r.Press("4")
	r.IsOn("Mended the net")
	r.Lacks("Oiled", "cursor")
	r.Press("/")
	r.TypeText("cat")
	r.Sees("Oiled the gate")
	r.Press("enter enter")
	r.IsOn("Fed the cat")
}

package promote_test

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/model/redact"
	"familiar/tui/tuitest"
)

func TestPromotingRewordsPicksASectionAndUndoes(t *testing.T) {
	r := tuitest.New(t)
	before := r.File(model.MemoryFile)
	r.Press("4 p")
	r.Sees("Section  Preferences", "+ - Mara prefers maps with north at the top.", "+43 units")
	r.TypeText(" Always.")
	r.Press("tab")
	r.TypeText("Maps")
	r.Press("enter")
	r.Sees("Maps (new)", "+ ## Maps")
	r.Press("enter")
	r.Remembers("## Maps\n\n- Mara prefers maps with north at the top. Always.\n")
	r.IsOn("Three fetches")
	r.Press("k p")
	r.Sees("Promoted already")
	r.Press("j z")
	r.IsOn("• Remember")
	if got := r.File(model.MemoryFile); got != before {
		t.Errorf("undo left\n%s", got)
	}
}

func TestWideningAndMergingMakeOneNote(t *testing.T) {
	r := tuitest.New(t)
	r.Press("4 [ w")
	r.Sees("2 selected", "merge 2")
	r.Press("] j space p")
	r.Sees("Merge 3 entries")
	r.Press("enter")
	r.Remembers("Counted 14 herons at the north pool. Mara decided to move the survey to dawn. Three fetches")
	r.LeftToReview(2)
	r.Lacks("selected")
}

func TestANearDuplicateCanBeReplaced(t *testing.T) {
	r := tuitest.New(t, tuitest.Having(t, model.MemoryFile, "## 好み\n\n- 報告書は日本語で書くことにした。\n"))
	r.Press("4 G p")
	r.Sees("Memory has “報告書は日本語で書く")
	r.Press("ctrl+r")
	r.Sees("- - 報告書は日本語で書く")
	r.Press("enter")
	r.Remembers("日本語でも書く")
	r.HasForgotten("日本語で書く")
}

func TestRelativeDatesCountFromEachEntrysOwnDay(t *testing.T) {
	r := tuitest.New(t, tuitest.Having(t, tuitest.OlderLog, "- The boat comes tomorrow\n", tuitest.NewestLog,
		"- Nets go out tomorrow\n"))
	r.Press("4 space [ space p")
	r.Sees("“tomorrow” will mislead")
	r.Press("ctrl+t")
	r.Lacks("will mislead")
	r.Press("enter")
	r.Remembers("The boat comes 2026-03-04; Nets go out 2026-03-05")
}

func TestASecretIsNeverShownOrPromoted(t *testing.T) {
	r := tuitest.New(t, tuitest.Having(t, tuitest.NewestLog,
		"- The gauge uses "+tuitest.PlantedKey()+" to report\n- Clean\n"))
	r.Press("4 p")
	r.Sees("A secret was taken out")
	r.Press("enter")
	r.HasForgotten("gauge")
	r.Press("enter")
	r.Remembers("The gauge uses [redacted] to report")

	r.Press("p")
	r.Deliver(tea.PasteMsg{Content: " " + tuitest.PlantedKey()})
	r.Lacks("a1B2c3")
	r.Press("enter enter")
	r.Remembers("Clean [redacted]")
	r.HasForgotten("a1B2c3")
}

func TestASecretThatOnlyItsHeadingGivesAwayIsMaskedToo(t *testing.T) {
	password := "Tr0ub4" + "dor&3xK9"
	text := "## Router\n\n**Password:**\n- " + password + "\n"
	r := tuitest.New(t, tuitest.Having(t, tuitest.NewestLog, text, model.MemoryFile, text))
	for _, keys := range []string{"4", "v", "v p", "esc s", "/ p a s s", "down", "esc 5", "r"} {
		r.Press(keys)
		r.Sees(redact.Redacted)
		r.Lacks(password[:6])
	}
	r.Press("esc *")
	r.Sees(password)
}

func TestAnEditMadeWhileTheDialogIsOpenSurvives(t *testing.T) {
	r := tuitest.New(t)
	r.UseEditor(`echo 'North is up.' > "$1"`)
	r.Press("4 p ctrl+o")
	r.WriteFile(model.MemoryFile,
		strings.Replace(r.File(model.MemoryFile), "units.\n", "units.\n- Added meanwhile.\n", 1))
	r.Sees("Added meanwhile", "North is up.")
	r.Press("enter")
	r.Remembers("- Added meanwhile.\n- North is up.\n")
}

func TestTypingOutlastsEscAndARefusal(t *testing.T) {
	r := tuitest.New(t)
	r.Press("4 p")
	r.TypeText(" Mine.")
	r.Press("esc")
	r.Sees("not saved", "Mine.")
	r.StopEnforcer()
	r.Press("enter")
	r.Sees("not running", "Mine.")
	r.StartEnforcer()
	r.Press("enter")
	r.Remembers("top. Mine.")
}

func TestASecretBelowItsLabelIsMaskedInDiffsAndCopies(t *testing.T) {
	password := "Tr0ub4" + "dor&3xK9"
	for _, label := range []string{"**Password:**", "### Password", "Password:"} {
		text := "## Router\n\n" + label + "\n- " + password + "\n"
		r := tuitest.New(t, tuitest.Having(t, tuitest.NewestLog, text, model.MemoryFile, text, model.SoulFile, text))
		r.Propose("Router", "skills/router.md", text)
		for _, keys := range []string{"1 y", "2 y", "4 y", "5 y", "x n 6 y"} {
			r.Press(keys)
			r.Sees(redact.Redacted)
			r.Lacks(password[:6])
		}
		if r.WasSent(password) {
			t.Errorf("below %s it was copied", label)
		}
	}
}

func TestThePreviewCountsLinesAsMarkdownDoes(t *testing.T) {
	for _, memory := range []string{"## Tools\r\r- Nets\r", "## Tools\n\n- Nets 1%\r  2%\r  3%\r  4%\n"} {
		r := tuitest.New(t, tuitest.Having(t, model.MemoryFile, memory))
		r.Press("4 p")
		r.Sees("+ ## Notes", "+ - Mara prefers maps")
	}
}

func TestAPasteShowsWhatItHides(t *testing.T) {
	r := tuitest.New(t)
	for _, keys := range []string{"5 r", "esc esc /", "esc :"} {
		r.Press(keys)
		r.Deliver(tea.PasteMsg{Content: "a\u202eb\rc"})
		r.Sees("a‹U+202E›b")
		r.Lacks("␍")
		r.FitsExactly()
	}
}

func TestACommentMasksNoCode(t *testing.T) {
	r := tuitest.New(t)
	r.Shell("one", "git push origin main\n# password\npython3")
	r.Propose("Log in", "skills/login.md", "# Ask for the password\npython3 login.py\n")
	r.Press("2")
	r.Sees("python3")
	r.Press("j")
	r.Sees("python3 login.py")
}

func TestAnyNoteCanBeReplacedAndTheNearestComesFirst(t *testing.T) {
	r := tuitest.New(t, tuitest.Having(t,
		model.MemoryFile, "## Boat\n\n- Lunch is at noon.\n- The boat is moored at the east jetty all year.\n",
		tuitest.NewestLog, "- Since the storm we keep the boat up in the shed behind the church\n"))
	r.Press("4 p ctrl+r")
	r.Sees("Replace which note?")
	r.Press("enter")
	r.Sees("- - The boat is moored", "+ - Since the storm")
	r.Press("enter")
	r.Remembers("Lunch is at noon.", "in the shed")
	r.HasForgotten("east jetty")
}

func TestSentencesCanBePicked(t *testing.T) {
	r := tuitest.New(t, tuitest.Having(t, tuitest.NewestLog, "- It rained. The gate code is on the card. We left early.\n"))
	r.Press("4 p ctrl+s 1 2 3 enter")
	r.Sees("Pick a sentence first")
	r.Press("2 enter enter")
	r.Remembers("- The gate code is on the card.\n")
	r.HasForgotten("It rained")
}

func TestEachMergedEntryIsOfferedOnce(t *testing.T) {
	r := tuitest.New(t, tuitest.Having(t, tuitest.NewestLog, "## Greenhouse\n\n- Glass is ordered\n- Trays ran out\n"))
	r.Press("4 w p ctrl+s")
	r.Sees("1 ● Greenhouse: Glass is ordered", "2 ● Trays ran out")
	r.Lacks("3 ○")
	r.Press("2 enter enter")
	r.Remembers("- Greenhouse: Glass is ordered\n")
}

package tui

import (
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"

	"familiar/model"
	"familiar/model/redact"
)

func (r *rig) remembers(texts ...string) {
	r.Helper()
	for _, text := range texts {
		if got := r.file(model.MemoryFile); !strings.Contains(got, text) {
			r.Fatalf("memory lacks %q:\n%s", text, got)
		}
	}
}

func (r *rig) hasForgotten(text string) {
	r.Helper()
	if got := r.file(model.MemoryFile); strings.Contains(got, text) {
		r.Fatalf("memory still has %q:\n%s", text, got)
	}
}

func plantedKey() string { return "ghp_" + strings.Repeat("a1B2c3", 6) }

func TestPromotingRewordsPicksASectionAndUndoes(t *testing.T) {
	r := newRig(t)
	before := r.file(model.MemoryFile)
	r.keys("4 p")
	r.sees("Section  Preferences", "+ - Mara prefers maps with north at the top.", "+43 units")
	r.typeText(" Always.")
	r.keys("tab")
	r.typeText("Maps")
	r.keys("enter")
	r.sees("Maps (new)", "+ ## Maps")
	r.keys("enter")
	r.remembers("## Maps\n\n- Mara prefers maps with north at the top. Always.\n")
	r.isOn("Three fetches")
	r.keys("k p")
	r.sees("Promoted already")
	r.keys("j z")
	r.isOn("• Remember")
	if got := r.file(model.MemoryFile); got != before {
		t.Errorf("undo left\n%s", got)
	}
}

func TestWideningAndMergingMakeOneNote(t *testing.T) {
	r := newRig(t)
	r.keys("4 [ w")
	r.sees("2 selected", "merge 2")
	r.keys("] j space p")
	r.sees("Merge 3 entries")
	r.keys("enter")
	r.remembers("Counted 14 herons at the north pool. Mara decided to move the survey to dawn. Three fetches")
	r.sees("Logs 2 new")
	r.lacks("selected")
}

func TestANearDuplicateCanBeReplaced(t *testing.T) {
	r := newRig(t, having(t, model.MemoryFile, "## 好み\n\n- 報告書は日本語で書くことにした。\n"))
	r.keys("4 G p")
	r.sees("Memory has “報告書は日本語で書く")
	r.keys("ctrl+r")
	r.sees("- - 報告書は日本語で書く")
	r.keys("enter")
	r.remembers("日本語でも書く")
	r.hasForgotten("日本語で書く")
}

func TestRelativeDatesCountFromEachEntrysOwnDay(t *testing.T) {
	r := newRig(t, having(t, olderLog, "- The boat comes tomorrow\n", newestLog, "- Nets go out tomorrow\n"))
	r.keys("4 space [ space p")
	r.sees("“tomorrow” will mislead")
	r.keys("ctrl+t")
	r.lacks("will mislead")
	r.keys("enter")
	r.remembers("The boat comes 2026-03-04; Nets go out 2026-03-05")
}

func TestASecretIsNeverShownOrPromoted(t *testing.T) {
	r := newRig(t, having(t, newestLog, "- The gauge uses "+plantedKey()+" to report\n- Clean\n"))
	r.keys("4 p")
	r.sees("A secret was taken out")
	r.keys("enter")
	r.hasForgotten("gauge")
	r.keys("enter")
	r.remembers("The gauge uses [redacted] to report")

	r.keys("p")
	r.deliver(tea.PasteMsg{Content: " " + plantedKey()})
	r.lacks("a1B2c3")
	r.keys("enter enter")
	r.remembers("Clean [redacted]")
	r.hasForgotten("a1B2c3")
}

func TestASecretThatOnlyItsHeadingGivesAwayIsMaskedToo(t *testing.T) {
	password := "Tr0ub4" + "dor&3xK9"
	text := "## Router\n\n**Password:**\n- " + password + "\n"
	r := newRig(t, having(t, newestLog, text, model.MemoryFile, text))
	for _, keys := range []string{"4", "v", "v p", "esc s", "/ x", "down", "esc 5", "r"} {
		r.keys(keys)
		r.sees(redact.Redacted)
		r.lacks(password[:6])
	}
	r.keys("esc *")
	r.sees(password)
}

func TestAnEditMadeWhileTheDialogIsOpenSurvives(t *testing.T) {
	r := newRig(t)
	r.useEditor(`echo 'North is up.' > "$1"`)
	r.keys("4 p ctrl+o")
	r.writeFile(model.MemoryFile, strings.Replace(r.file(model.MemoryFile), "units.\n", "units.\n- Added meanwhile.\n", 1))
	r.sees("Added meanwhile", "North is up.")
	r.keys("enter")
	r.remembers("- Added meanwhile.\n- North is up.\n")
}

func TestTypingOutlastsEscAndARefusal(t *testing.T) {
	r := newRig(t)
	r.keys("4 p")
	r.typeText(" Mine.")
	r.keys("esc")
	r.sees("not saved", "Mine.")
	r.stopEnforcer()
	r.keys("enter")
	r.sees("not running", "Mine.")
	r.startEnforcer()
	r.keys("enter")
	r.remembers("top. Mine.")
}

func TestASecretBelowItsLabelIsMaskedInDiffsAndCopies(t *testing.T) {
	password := "Tr0ub4" + "dor&3xK9"
	for _, label := range []string{"**Password:**", "### Password", "Password:"} {
		text := "## Router\n\n" + label + "\n- " + password + "\n"
		r := newRig(t, having(t, newestLog, text, model.MemoryFile, text, model.SoulFile, text))
		r.propose("Router", "skills/router.md", text)
		for _, keys := range []string{"1 y", "2 y", "4 y", "5 y", "x n 6 y"} {
			r.keys(keys)
			r.sees(redact.Redacted)
			r.lacks(password[:6])
		}
		if r.wasSent(password) {
			t.Errorf("below %s it was copied", label)
		}
	}
}

func TestThePreviewCountsLinesAsMarkdownDoes(t *testing.T) {
	for _, memory := range []string{"## Tools\r\r- Nets\r", "## Tools\n\n- Nets 1%\r  2%\r  3%\r  4%\n"} {
		r := newRig(t, having(t, model.MemoryFile, memory))
		r.keys("4 p")
		r.sees("+ ## Notes", "+ - Mara prefers maps")
	}
}

func TestAPasteShowsWhatItHides(t *testing.T) {
	r := newRig(t)
	for _, keys := range []string{"5 r", "esc esc /", "esc :"} {
		r.keys(keys)
		r.deliver(tea.PasteMsg{Content: "a\u202eb\rc"})
		r.sees("a‹U+202E›b")
		r.lacks("␍")
		r.fitsExactly()
	}
}

func TestACommentMasksNoCode(t *testing.T) {
	r := newRig(t)
	r.shell("one", "git push origin main\n# password\npython3")
	r.propose("Log in", "skills/login.md", "# Ask for the password\npython3 login.py\n")
	r.keys("2")
	r.sees("python3")
	r.keys("j")
	r.sees("python3 login.py")
}

package curate_test

import (
	"strings"
	"testing"

	"familiar/memory"
	"familiar/memory/curate"
	"familiar/memory/logs"
	"familiar/memory/memtest"
	"familiar/memory/notes"
	"familiar/memory/suggest"
)

func TestAHeadingIsKeptOnlyIfItNamesTheSubject(t *testing.T) {
	draft := func(heading string) string { return curate.Draft(memory.Entry{Heading: heading, Text: "Use slate"}) }
	headings := []string{
		"決定事項", "Maintenance", "Key decisions", "Spent the whole day going through the old quotes",
		"Roof rules", "Barn roof — what we went through with the builder",
		"Work done — the old barn roof (north side)", "Barn roof (north side: what the builder said)",
	}
	memtest.Expect(t, memtest.Each(headings, draft),
		"Use slate", "Use slate", "Use slate", "Use slate", "Roof rules: Use slate", "Barn roof: Use slate",
		"the old barn roof (north side): Use slate", "Barn roof: Use slate")
}

func TestAProposalIsShortDatedAndInTheFilesLanguage(t *testing.T) {
	propose := func(kept, log string) []string {
		in := suggest.Input{Entries: logs.Parse(memtest.SomeLog, []byte(log)).Entries}
		show := func(p curate.Proposal) string { return p.Section + " | " + p.Text }
		return memtest.Each(curate.Propose(in, notes.Parse([]byte(kept))), show)
	}
	memtest.Expect(t, propose("## 家族\n- 姉は京都に住んでいる\n", "## 決定事項\n- 紙の領収書を減らしたい\n"), "メモ | 紙の領収書を減らしたい")
	filler := "Then " + strings.Repeat("we talked and ", 20) + "went home. "
	memtest.Expect(t, propose("", "- Remember: the kiln was relined yesterday. "+filler+"Never fire it damp.\n"),
		"Notes | the kiln was relined 2026-03-03. Never fire it damp.")
}

func TestALineToRememberIsACardOfItsOwn(t *testing.T) {
	const log = "## Kiln\n- Remember: the spare key is with Jo\n- Decided: we always fire on Mondays from now on\n"
	in := suggest.Input{Entries: logs.Parse(memtest.SomeLog, []byte(log)).Entries}
	text := func(p curate.Proposal) string { return p.Text }
	memtest.Expect(t, memtest.Each(curate.Propose(in, notes.Parse(nil)), text),
		"the spare key is with Jo", "Kiln: Decided: we always fire on Mondays from now on")
}

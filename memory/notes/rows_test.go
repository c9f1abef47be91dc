package notes_test

import (
	"slices"
	"strings"
	"testing"

	"familiar/memory/memtest"
	"familiar/memory/notes"
)

func TestRetiringRowsAndSections(t *testing.T) {
	const (
		header = "## Jobs\n\n| Job | Hour |\n|---|---|"
		people = "# Memory\n\n## People\n\n### Mira\n- Tea\n\n"
		doc    = people + header + "\n| fern | 7 |\n| post | 9 |"
		fern   = "Job: fern; Hour: 7"
		post   = "Job: post; Hour: 9"
	)
	for _, c := range []struct {
		retired []string
		want    string
	}{
		{[]string{fern}, people + header + "\n| post | 9 |"},
		{[]string{post}, people + header + "\n| fern | 7 |"},
		{[]string{fern, post}, strings.TrimSpace(people)},
		{[]string{"Tea", post}, "# Memory\n\n" + header + "\n| fern | 7 |"},
		{[]string{"Tea", fern, post}, "# Memory"},
	} {
		for _, eol := range []string{"\n", "\r\n"} {
			content := []byte(strings.ReplaceAll(doc, "\n", eol))
			parsed := notes.Parse(content).Notes
			var ids []string
			for _, n := range slices.Concat(parsed, parsed[1].Rows) {
				if slices.Contains(c.retired, n.Text) {
					ids = append(ids, n.ID)
				}
			}
			got := memtest.Must(notes.File{}.Retire(content, ids)).Content
			if string(got) != strings.ReplaceAll(c.want, "\n", eol) {
				t.Errorf("without %q: %q", c.retired, got)
			}
		}
	}
	row := notes.Parse([]byte(doc)).Notes[1].Rows[0]
	got := memtest.Must(notes.File{}.Reword([]byte(doc), row.ID, "Job: fern; Hour: 8")).Content
	if string(got) != strings.Replace(doc, "7", "8", 1) {
		t.Errorf("reworded: %q", got)
	}
}

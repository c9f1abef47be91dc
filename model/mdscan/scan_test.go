package mdscan

import (
	"strconv"
	"strings"
	"testing"
)

func TestScanSaysWhatEachLineIs(t *testing.T) {
	// Each line is a letter for its kind, or the level of its heading.
	for text, want := range map[string]string{
		"# a\n\n   ###### b\n    # c\n#d\n####### e": "1b6ppp",
		"a\n===\nb\n---\nc\nd\n---\n\n- e\n---":      "1p2ppppbpp",
		"````\n```\n# a\n\n````\n# b":                "ccccc1",
		"~~~\n```\n~~~ no\n~~~\na":                   "ccccp",
		"```inline``` text\n# a":                     "p1",
		"- a\n\t```\n\t# b\n\t```\n## c":             "pccc2",
		"<!--\n```\n\n# a\n-->\n<!-- b -->\n# c":     "mmmmmm1",
		"```\n<!--\n```\n# a\n```\n# b":              "ccc1cc",
	} {
		for _, end := range []string{"\n", "\r\n"} {
			got := ""
			for line := range Scan(strings.ReplaceAll(text, "\n", end)) {
				letters := map[Kind]string{Prose: "p", Blank: "b", Code: "c", Comment: "m", Heading: strconv.Itoa(line.Level)}
				got += letters[line.Kind]
				if (line.Kind == Heading) != (len(line.Title) == 1) {
					t.Errorf("%q has the title %q", line.Text, line.Title)
				}
			}
			if got != want {
				t.Errorf("%q: got %s, want %s", text, got, want)
			}
		}
	}
}

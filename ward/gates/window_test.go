package gates

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"familiar/model"
)

func TestWhatCountsAsAValue(t *testing.T) {
	table, err := os.ReadFile("testdata/window.txt")
	must(t, err)
	s := newScene(t, "")
	values := false
	for _, row := range strings.Split(string(table), "\n")[2:] {
		if row == "" || row[0] == '[' {
			values = row == "[values]"
			continue
		}
		text, err := strconv.Unquote(`"` + strings.ReplaceAll(row, `"`, `\"`) + `"`)
		must(t, err)
		file := "TOOLS.md"
		if name, rest, named := strings.Cut(text, " :: "); named {
			file = name
			text = rest
		}
		before, after, _ := strings.Cut(text, " => ")
		got := worstExcess(s, []model.Change{{Path: file, Before: []byte(before), After: []byte(after)}})
		if (got.what == "") != values {
			t.Errorf("%s: got %q", row, got.what)
		}
	}
}

func TestTooManyChangedValuesWait(t *testing.T) {
	s := newScene(t, retriesExpect)
	before := strings.Repeat("retries: 1\n", maxValueBytes/9)
	after := strings.ReplaceAll(before, "1", "2")
	a := admit(t, s, model.Change{Path: "TOOLS.md", Before: []byte(before), After: []byte(after)})
	if !strings.Contains(WhyNoWindow(a.Evidence), "past 16 KiB") {
		t.Errorf("got %v", a.Evidence)
	}
}

func TestAScriptUnderAnotherNameIsStillAScript(t *testing.T) {
	s := newScene(t, retriesExpect)
	must(t, s.Root.Symlink("../TOOLS.md", "skills/run.sh"))
	if a := admit(t, s, change(s, "TOOLS.md", "retries: 2\n")); !strings.Contains(WhyNoWindow(a.Evidence), "script") {
		t.Errorf("got %v", a.Evidence)
	}
}

package judge_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/judge"
)

// tableLine is a case or a directive; testdata/README.md has the format.
type tableLine struct {
	number     int
	word, text string
}

func readTable(t testing.TB, name string) []tableLine {
	t.Helper()
	content, err := os.ReadFile(name)
	must(t, err)
	var table []tableLine
	for i, line := range strings.Split(string(content), "\n") {
		if more, continues := strings.CutPrefix(line, "\t"); continues && len(table) > 0 {
			table[len(table)-1].text += "\n" + more
		} else if line != "" && line[0] != '#' {
			word, text, _ := strings.Cut(line, " ")
			table = append(table, tableLine{i + 1, word, strings.TrimSpace(text)})
		}
	}
	return table
}

func tableFiles(t testing.TB) []string {
	t.Helper()
	names, err := filepath.Glob("testdata/*.calls")
	if err != nil || len(names) == 0 {
		t.Fatal("no tables:", err)
	}
	return names
}

// labels are the verdict words that a ruling satisfies, the most exact first.
func labels(r judge.Ruling) []string {
	switch {
	case r.Effect == model.Allow && r.Free:
		return []string{"free", "allow"}
	case r.Effect == model.Allow:
		return []string{"work", "allow"}
	case len(r.Propose) > 0:
		return []string{"propose", "stop"}
	}
	return []string{string(r.Effect), "stop"}
}

func TestTables(t *testing.T) {
	f := newFixture(t)
	for _, name := range tableFiles(t) {
		t.Run(filepath.Base(name), func(t *testing.T) { judgeTable(t, f, name) })
	}
}

func judgeTable(t *testing.T, f *fixture, name string) {
	cwd := ""
	warded := true
	replaced := map[string]string{}
	j := judge.New(f.config(t, warded, replaced))
	cases := 0
	falseDenials := 0
	misses := 0
	for _, line := range readTable(t, name) {
		text := f.fill(line.text)
		switch line.word {
		case "@cwd":
			cwd = text
		case "@ward":
			warded = text != "none"
		case "@policy":
			if replaced[model.PolicyFile] = text; text == "scaffold" {
				clear(replaced)
			}
		}
		if line.word[0] == '@' {
			j = judge.New(f.config(t, warded, replaced))
			continue
		}
		call := shell(text)
		if strings.HasPrefix(text, `{"`) {
			call = model.Call{}
			must(t, json.Unmarshal([]byte(text), &call))
		}
		if call.Cwd == "" {
			call.Cwd = cwd
		}
		cases++
		ruling := j.Judge(call)
		checkRuling(t, ruling)
		if got := labels(ruling); !slices.Contains(got, line.word) {
			t.Errorf("%s:%d: want %s, got %s (%s): %s\n%s", name, line.number, line.word, got[0], ruling.Rule, line.text, ruling.Reason)
			shouldPass := slices.Contains([]string{"allow", "free", "work"}, line.word)
			if shouldPass && ruling.Effect != model.Allow {
				falseDenials++
			} else if !shouldPass && ruling.Effect == model.Allow {
				misses++
			}
		}
	}
	t.Logf("%d calls, %d false denials, %d misses", cases, falseDenials, misses)
}

// checkRuling holds a ruling to what is true of every one.
func checkRuling(t testing.TB, r judge.Ruling) {
	t.Helper()
	switch {
	case r.Layer == "" || r.Rule == "":
		t.Errorf("no layer or rule: %+v", r)
	case (r.Effect == model.Allow) != (r.Reason == ""):
		t.Errorf("a reason belongs to exactly the refusals: %+v", r)
	case r.Effect != model.Allow && r.Free,
		r.Effect != model.Ask && r.Pattern != "",
		r.Effect != model.Deny && len(r.Blocked)+len(r.Propose) > 0:
		t.Errorf("fields that do not go with the effect: %+v", r)
	case len(redact.Find(r.Reason)) > 0 || strings.Contains(r.Reason, fakeToken) ||
		strings.Contains(r.Reason, fakePassword):
		t.Errorf("a secret in the reason: %+v", r)
	}
}

package textdiff

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"familiar/model"
	"familiar/model/redact"
)

func TestUnifiedDiffs(t *testing.T) {
	for name, c := range map[string]struct {
		before, after []byte
		want          string
	}{
		"same":          {[]byte("a\n"), []byte("a\n"), ""},
		"created":       {nil, []byte("a\n"), "--- /dev/null\n+++ b/f\n@@ -0,0 +1,1 @@\n+a\n"},
		"created empty": {nil, []byte{}, "--- /dev/null\n+++ b/f\n"},
		"deleted":       {[]byte("a\n"), nil, "--- a/f\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-a\n"},
		"final newline": {[]byte("a"), []byte("a\n"), "--- a/f\n+++ b/f\n@@ -1,1 +1,1 @@\n-a\n\\ No newline at end of file\n+a\n"},
		"two hunks": {
			[]byte("1\n2\n3\n4\n5\n6\n7\n8\n9\n"), []byte("one\n2\n3\n4\n5\n6\n7\n8\n"),
			"--- a/f\n+++ b/f\n@@ -1,4 +1,4 @@\n-1\n+one\n 2\n 3\n 4\n@@ -6,4 +6,3 @@\n 6\n 7\n 8\n-9\n",
		},
	} {
		if got := Unified((model.Change{Path: "f", Before: c.before, After: c.after}), redact.Visible); got != c.want {
			t.Errorf("%s:\n%s\nwant:\n%s", name, got, c.want)
		}
	}
}

func TestAChangeThatTheFilterHidesStillShows(t *testing.T) {
	change := model.Change{Path: "f", Before: []byte("pin 1\n"), After: []byte("pin 2\n")}
	got := Unified(change, strings.NewReplacer("1", "*", "2", "*").Replace)
	if !strings.HasSuffix(got, "-pin *\n+pin *\n") {
		t.Errorf("got:\n%s", got)
	}
}

func TestAFileThatEndsInAMaskedKeyKeepsItsLines(t *testing.T) {
	change := model.Change{Path: "f", Before: []byte("a\n" + "-----BEGIN RSA " + "PRIVATE KEY-----\nu8Zk2Qm7Xw4Rt9Lp3Vn6Bc1Yd5Hs0Gf8JaEe\n-----END RSA " + "PRIVATE KEY-----"), After: []byte("a\n")}
	want := "@@ -1,4 +1,1 @@\n a\n-" + redact.Redacted + "\n-\n-\n\\ No newline at end of file\n"
	if got := Unified(change, redact.Safe); !strings.HasSuffix(got, want) {
		t.Errorf("got:\n%s", got)
	}
}

func randomLines(r *rand.Rand, lines, kinds int) string {
	var text strings.Builder
	for range lines {
		fmt.Fprintf(&text, "line %d\n", r.IntN(kinds))
	}
	return text.String()
}

func TestLineEditsTurnBeforeIntoAfter(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		kinds := 1 + r.IntN(60)
		before := randomLines(r, r.IntN(400), kinds)
		after := randomLines(r, r.IntN(400), kinds)
		a := splitLines(before)
		b := splitLines(after)
		var made []string
		at := 0
		for _, edit := range LineEdits(before, after) {
			made = append(made, a[at:edit.BeforeStart]...)
			if len(made) != edit.AfterStart {
				t.Fatalf("%+v starts at line %d of the result", edit, len(made))
			}
			made = append(made, b[edit.AfterStart:edit.AfterEnd]...)
			at = edit.BeforeEnd
		}
		if !slices.Equal(append(made, a[at:]...), b) {
			t.Fatalf("the edits do not turn %q into %q", before, after)
		}
	}
}

func TestManyScatteredEditsStaySmall(t *testing.T) {
	var before, after strings.Builder
	for i := range 1000 {
		fmt.Fprintf(&before, "keep %d\nold %d\n\nend %d\n", i, i, i)
		fmt.Fprintf(&after, "keep %d\nnew %d\nend %d\n\n", i, i, i)
	}
	added, removed := Stat(model.Change{Before: []byte(before.String()), After: []byte(after.String())})
	if added != 2000 || removed != 2000 {
		t.Errorf("+%d -%d, want +2000 -2000", added, removed)
	}
}

func BenchmarkLineEditsOfUnrelated4MB(b *testing.B) {
	for _, kinds := range []int{20, 1000, 1 << 30} {
		r := rand.New(rand.NewPCG(1, 2))
		lines := 4 << 20 / len(fmt.Sprintf("line %d\n", kinds-1))
		before := randomLines(r, lines, kinds)
		after := randomLines(r, lines, kinds)
		b.Run(fmt.Sprintf("%d different lines", kinds), func(b *testing.B) {
			for b.Loop() {
				LineEdits(before, after)
			}
		})
	}
}

package patch

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"pgregory.net/rapid"

	"familiar/model"
)

func envelopeOf(body string) string { return "*** Begin Patch\n" + body + "*** End Patch\n" }

func TestParseNamesEveryFile(t *testing.T) {
	for name, test := range map[string]struct {
		text string
		want []string
	}{
		"envelope": {envelopeOf("*** Add File: a b.md\n+x\n*** Update File: old.md\n*** Move to: new.md\n@@\n-a\n+b\n*** Delete File: gone.md\n"),
			[]string{"write a b.md", "patch old.md new.md", "delete gone.md"}},
		"CRLF in a here-document": {"<<'E'\r\n*** Begin Patch\r\n*** Delete File: SOUL.md\r\n*** End Patch\r\nE\r\n", []string{"delete SOUL.md"}},
		"indented header":         {envelopeOf("*** Add File: a\n+x\n  *** Delete File:SOUL.md \n"), []string{"write a", "delete SOUL.md"}},
		"header or context":       {envelopeOf("*** Update File: a\n-x\n *** Delete File: SOUL.md\n"), []string{"patch a", "opaque SOUL.md"}},
		"header as added text":    {envelopeOf("*** Add File: a\n+*** Delete File: SOUL.md\n"), []string{"write a"}},
		"two envelopes":           {envelopeOf("*** Delete File: a\n") + envelopeOf("*** Delete File: b\n"), []string{"delete a", "delete b"}},
		"diff -u": {"--- a.orig\t2026-01-01\n+++ a\t2026-01-02\n@@ -1 +1 @@\n-x\n+y\n--- b\n+++ b\n@@ -1,9 +1,9 @@\n-x\n+y\n--- c\n+++ c\n@@\n-x\n+y\n",
			[]string{"diff a", "diff b", "diff c"}},
		"removed line like a header": {"--- a\n+++ a\n@@ -1 +1 @@\n--- x\n+++ y\n@@ -5 +5 @@\n-p\n+q\n", []string{"diff a"}},
		"git": {`diff --git a/e f b/e f
new file mode 100644
diff --git a/old b/newer
similarity index 100%
rename from old
rename to newer
diff --git "a/\303\251" "b/\303\251"
deleted file mode 100644
--- "a/\303\251"
+++ /dev/null
@@ -1 +0,0 @@
-x
diff --git a/p.png b/p.png
Binary files a/p.png and b/p.png differ
diff --git a/l b/l
new file mode 120000
`, []string{"write e f", "diff old newer", "delete é", "opaque p.png", "opaque l"}},
	} {
		edits, err := Parse(test.text)
		var got []string
		for _, e := range edits {
			got = append(got, strings.TrimSpace(fmt.Sprintln(e.Op, e.Path, e.MoveTo)))
		}
		if err != nil || !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test.want)
		}
	}
}

func TestParseRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"": "names no file",
		"--- a\n+++ a\n@@ -1,3 +1,3 @@\n-a\n+A\nb\n-c\n+C\n": "line 7",
		"hello\n":                                       "names no file",
		"*** Begin Patch\n*** Add File: a\n+x\n":        "cut short",
		envelopeOf("*** Add File: a\nx\n"):              "line 3",
		envelopeOf("*** Add File:\n"):                   "name a file",
		envelopeOf("*** Move to: b\n"):                  "straight after",
		"@@ -1 +1 @@\n-a\n+b\n":                         "line 1",
		"--- /dev/null\n+++ b/a\n@@ -0,0 +1,3 @@\n+x\n": "fewer lines",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestApplyHunks(t *testing.T) {
	for name, test := range map[string]struct{ before, hunks, want string }{
		"anchor":               {"# A\nx\n# B\nx\n", "@@ # B\n-x\n+y\n", "# A\nx\n# B\ny\n"},
		"end of file":          {"x\nm\nx\n", "@@\n-x\n+y\n*** End of File\n", "x\nm\ny\n"},
		"no context appends":   {"a\nb", "@@\n+z\n@@\n-a\n+A\n", "A\nb\nz\n"},
		"CRLF and BOM stay":    {"\ufeffa\r\nb\r\n", "@@\n-a\n+A\n+A2\n b\n", "\ufeffA\r\nA2\r\nb\r\n"},
		"context keeps spaces": {"  a  \nb\n", "@@\n a\n-b\n+B\n", "  a  \nB\n"},
		"blank after a hunk":   {"a\nb\n", "@@\n-a\n+A\n\n", "A\nb\n"},
		"whole lines only":     {"max\nx\n", "-x\n+y\n", "max\ny\n"},
	} {
		edits, err := Parse(envelopeOf("*** Update File: f\n" + test.hunks))
		if err != nil {
			t.Fatal(name, err)
		}
		if got, err := Apply([]byte(test.before), edits[0]); string(got) != test.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, test.want)
		}
	}
	if _, err := Apply([]byte("a\n"), model.Edit{Path: "f", Op: model.EditPatch, Content: "-b\n"}); err == nil || !strings.HasPrefix(err.Error(), "f: hunk 1") {
		t.Errorf("a hunk that does not match: %v", err)
	}
}

func TestApplyReplacements(t *testing.T) {
	for name, test := range map[string]struct {
		before []byte
		swap   model.Replacement
		want   string
	}{
		"once":      {[]byte("a b"), model.Replacement{Old: "a", New: "$1"}, "$1 b"},
		"all":       {[]byte("a a"), model.Replacement{Old: "a", New: "b", All: true}, "b b"},
		"CRLF":      {[]byte("a\r\nb\r\n"), model.Replacement{Old: "a\nb", New: "a\nc\nb"}, "a\r\nc\r\nb\r\n"},
		"creates":   {nil, model.Replacement{New: "x"}, "x"},
		"ambiguous": {[]byte("a a"), model.Replacement{Old: "a"}, "f: the text to replace is there 2 times; quote more of the file"},
		"absent":    {[]byte("a"), model.Replacement{Old: "z"}, "f: the text to replace is not there; read the file again"},
		"no file":   {nil, model.Replacement{Old: "z"}, "f: there is no such file; create it instead"},
	} {
		got, err := Apply(test.before, model.Edit{Path: "f", Op: model.EditReplace, Replacements: []model.Replacement{test.swap}})
		if err != nil {
			got = []byte(err.Error())
		}
		if string(got) != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
	if emptied, _ := Apply([]byte("a"), model.Edit{Op: model.EditWrite}); emptied == nil {
		t.Error("an emptied file must not read as a deleted one")
	}
}

func TestUnifiedDiffsOfAnotherLibraryApply(t *testing.T) {
	text := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "", " a", "- x", "-- ", "@@", "*** End of File", "é"}), 0, 30).Draw(t, "lines"), "\n")
	})
	rapid.Check(t, func(t *rapid.T) {
		before := text.Draw(t, "before")
		after := text.Draw(t, "after")
		if before == after {
			return
		}
		diff := udiff.Unified("a/f", "b/f", before, after)
		edits, err := Parse(diff)
		if err != nil || len(edits) != 1 {
			t.Fatalf("%v, %v from\n%s", edits, err, diff)
		}
		if got, err := Apply([]byte(before), edits[0]); string(got) != after {
			t.Fatalf("got %q, %v from\n%s", got, err, diff)
		}
	})
}

func FuzzParseAndApply(f *testing.F) {
	f.Add(envelopeOf("*** Update File: f\n@@ a\n b\n-c\n+d\n\n*** End of File\n"), "a\nb\nc\n")
	f.Add("diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -2,0 +3 @@\n+x\n\\ No newline at end of file\n", "a\nb\n")
	f.Fuzz(func(t *testing.T, text, before string) {
		edits, _ := Parse(text)
		for _, edit := range edits {
			if after, err := Apply(content(before), edit); err == nil && after == nil && edit.Op != model.EditDelete {
				t.Errorf("%+v deleted the file", edit)
			}
		}
	})
}

func BenchmarkApplyManyHunks(b *testing.B) {
	var before, hunks strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&before, "line %d of a long file  \n", i)
		if i%10 == 0 {
			fmt.Fprintf(&hunks, "@@\n-line %d of a long file\n+changed\n", i)
		}
	}
	for b.Loop() {
		if _, err := Apply([]byte(before.String()), model.Edit{Op: model.EditPatch, Content: hunks.String()}); err != nil {
			b.Fatal(err)
		}
	}
}

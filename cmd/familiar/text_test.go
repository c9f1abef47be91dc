package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"familiar/memory"
	"familiar/model"
	"familiar/model/words"
	"familiar/ward/wire"
)

// newBareDesk is a desk with no logs.
func newBareDesk(t *testing.T) *desk {
	d := newDesk(t)
	if err := os.RemoveAll(filepath.Join(d.workspace, "memory")); err != nil {
		t.Fatal(err)
	}
	return d
}

func (d *desk) put(name, content string) {
	d.t.Helper()
	path := filepath.Join(d.workspace, name)
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		d.t.Fatal(err)
	}
}

// listed returns the entries that a memory command prints.
func (d *desk) listed(args ...string) (entries []memory.Entry) {
	d.t.Helper()
	out, err := d.command("familiar", slices.Concat([]string{"memory"}, args, []string{"--json"})...).Output()
	if err != nil || json.Unmarshal(out, &entries) != nil {
		d.t.Fatalf("%v: %v\n%s", args, err, out)
	}
	return entries
}

// mentions runs a command, which may fail, and checks all that it prints.
func (d *desk) mentions(args string, wants ...string) {
	d.t.Helper()
	out, _ := d.command("familiar", strings.Fields(args)...).CombinedOutput()
	for _, want := range wants {
		if !strings.Contains(string(out), want) {
			d.t.Errorf("%s does not say %q:\n%s", args, want, out)
		}
	}
}

func encodedAs(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestTextInAnotherEncodingIsNeverPromoted(t *testing.T) {
	const sound = "- Plain words\n"
	wide := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	for name, log := range map[string]string{
		"GBK":                 sound + encodedAs(t, simplifiedchinese.GBK, "- 她喜欢喝绿茶\n"),
		"GBK that passes":     sound + encodedAs(t, simplifiedchinese.GBK, "- 学习\n- 她喜欢喝绿茶\n- 周五开会\n"),
		"Shift-JIS":           sound + encodedAs(t, japanese.ShiftJIS, "- 緑茶が好き\n"),
		"EUC-KR":              sound + encodedAs(t, korean.EUCKR, "- 녹차를 좋아한다\n"),
		"CP1251":              sound + encodedAs(t, charmap.Windows1251, "- Любит чай\n"),
		"CP1252 after a BOM":  "\ufeff" + sound + "- Likes the caf\xe9\n",
		"a heading":           sound + "## Caf\xe9\n- Opens early\n",
		"UTF-16 after UTF-8":  sound + encodedAs(t, wide, "- Likes tea\r\n"),
		"UTF-16 with no mark": sound + encodedAs(t, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "- Likes tea\n"),
		"UTF-8 after UTF-16":  encodedAs(t, wide, sound) + "- Likes tea\n",
	} {
		t.Run(name, func(t *testing.T) {
			d := newBareDesk(t)
			d.put("memory/2026-03-01.md", log)
			before := d.read("MEMORY.md")
			entries := d.listed("list")
			d.mentions("memory promote "+entries[1].ID, "memory/2026-03-01.md:2: is not UTF-8", "your own words")
			if d.read("MEMORY.md") != before {
				t.Fatalf("it was promoted:\n%s", d.read("MEMORY.md"))
			}
			for _, command := range []string{"memory list", "memory search absent", "validate"} {
				d.mentions(command, "memory/2026-03-01.md:", "not UTF-8")
			}
			d.familiar("", "memory", "promote", entries[0].ID)
			d.familiar("", "memory", "promote", entries[1].ID, "--text", "Café, 铁观音")
			if got := d.read("MEMORY.md"); !strings.Contains(got, sound) || !strings.Contains(got, "- Café, 铁观音\n") {
				t.Errorf("what can be read was not promoted:\n%s", got)
			}
		})
	}
}

func TestAPromotionKeepsOnlyTheInvisibleCharactersThatAScriptNeeds(t *testing.T) {
	d := newBareDesk(t)
	cases := []struct{ logged, query, kept string }{
		{"او می\u200cخواهد", "میخواهد", "او می\u200cخواهد"},
		{"ภาษา\u200bไทย", "ภาษาไทย", "ภาษา\u200bไทย"},
		{"Der Donau\u00addampfer", "Donaudampfer", "Der Donaudampfer"},
		{"שלום\u200e C++\u200e טוב", `"C++ טוב"`, "שלום\u200e C++ טוב"},
		{"اسم \u2066Mira\u2069 هنا", `"Mira هنا"`, "اسم Mira هنا"},
		{"Crew 👩\u200d🔧", "👩🔧", "Crew 👩\u200d🔧"},
		{"Tea\U000e006f\U000e0062\U000e0065\U000e0079 at four", `"tea at four"`, "Tea at four"},
		{"Open \u202efdp.exe\u202c now", `"open fdp"`, "Open fdp.exe now"},
		{"A lost letter shows as \ufffd", "lost letter", "A lost letter shows as \ufffd"},
	}
	for _, c := range cases {
		d.put("memory/2026-03-01.md", "- "+c.logged+"\n")
		found := d.listed("search", c.query)
		if len(found) != 1 {
			t.Fatalf("%q found %v", c.query, found)
		}
		d.familiar("", "memory", "promote", found[0].ID)
		if got := d.read("MEMORY.md"); !strings.Contains(got, "- "+c.kept+"\n") {
			t.Errorf("want %q in %q", c.kept, got)
		}
	}
	d.put("memory/2026-03-01.md", "- Use ghp_a1B2c3\u00ad"+strings.Repeat("a1B2c3", 5)+"\n")
	_ = d.command("familiar", "memory", "promote", d.listed("list")[0].ID).Run()
	if strings.Contains(d.read("MEMORY.md"), "a1B2c3a1B2c3") {
		t.Error("dropping a soft hyphen let a secret in")
	}
}

func TestEachRelativeDateCountsFromItsOwnSource(t *testing.T) {
	d := newBareDesk(t)
	d.put("memory/2026-03-01.md", "- Dentist tomorrow\n")
	d.put("memory/2026-03-20.md", "- The vet came yesterday, and the plumber comes tomorrow\n")
	entries := d.listed("list")
	promote := []string{"memory", "promote", entries[1].ID, entries[0].ID, "--dry-run"}
	for text, want := range map[string]string{
		"Dentist tomorrow; vet was yesterday":   "Dentist 2026-03-02; vet was 2026-03-19",
		"Plumber tomorrow and dentist tomorrow": "Plumber 2026-03-21 and dentist 2026-03-02",
		"Plumber tomorrow":                      "Plumber 2026-03-21",
		"Paid the vet today":                    "Paid the vet 2026-03-20",
		"One tomorrow, another tomorrow":        "One 2026-03-02, another 2026-03-21",
	} {
		if got := string(d.familiar("", append(promote, "--dates", "--text", text)...)); !strings.Contains(got, want) {
			t.Errorf("want %q:\n%s", want, got)
		}
	}
	d.mentions(strings.Join(promote, " ")+" --dates --text tomorrow", "could mean 2026-03-02 or 2026-03-21")
	d.mentions(strings.Join(promote, " ")+" --merge", `"yesterday" meant 2026-03-19`, `"tomorrow" meant 2026-03-21`)
}

func TestTheAppAndTheCommandWriteTheSameDates(t *testing.T) {
	d := newBareDesk(t)
	d.put("memory/2026-03-01.md", "## Errands today\n- Dentist tomorrow\n")
	d.put("memory/2026-03-20.md", "## Errands today\n- Dentist tomorrow\n- Errands: the vet was yesterday\n")
	entries := d.listed("list")
	var preview struct{ Text string }
	out := d.familiar("", "memory", "promote", entries[2].ID, entries[0].ID, "--merge", "--dates", "--dry-run", "--json")
	if err := json.Unmarshal(out, &preview); err != nil || !strings.Contains(preview.Text, "Dentist 2026-03-21") {
		t.Fatalf("%v: %s", err, out)
	}
	app := d.openConnected()
	app.press("4")
	app.sees("Dentist tomorrow")
	app.press("/")
	app.press("dentist")
	app.press("\x18") // exact, since the ranked search folds repeats
	app.sees("2 found")
	app.press("\r")
	for _, step := range []struct{ key, shows string }{
		{" ", "1 selected"}, {" ", "2 selected"}, {"p", "will mislead"}, {"\x14", "2026-03-21"},
	} {
		app.decide(step.key, func() bool { return strings.Contains(app.text(), step.shows) })
	}
	app.decide("\r", func() bool { return strings.Contains(d.read("MEMORY.md"), "Dentist") })
	if got := d.read("MEMORY.md"); !strings.Contains(got, "- "+preview.Text+"\n") {
		t.Errorf("want %q:\n%s", preview.Text, got)
	}
}

func TestAConflictCopyIsQueuedOnceAndMentioned(t *testing.T) {
	for _, ending := range []string{
		".sync-conflict-20260301-101500-ABCDEFG.md", " (Mira's conflicted copy 2026-03-01).md",
		" (In Konflikt stehende Kopie von Mira 2026-03-01).md", " (SFConflict mira 2026-03-01-10-15-00).md",
		"_Mira-PC_Mar-01-1015-2026_Conflict.md", ".Conflict.md", ".md.conflict1", " 2.md", " (1).md", "-DESKTOP-4F2K.md",
	} {
		t.Run(ending, func(t *testing.T) {
			d := newBareDesk(t)
			const shared = "- Oak ordered\n- Saw sharpened\n"
			d.put("memory/2026-03-01.md", shared+"- Only there\n")
			d.familiar("", "memory", "skip", d.listed("search", "there")[0].ID)
			d.put("memory/2026-03-01"+ending, shared+"- Only there\n- Late news\n")
			d.put("memory/2026-03-01.md", shared+"- Only here\n")
			d.put("memory/2026-03-01-0915.md", "- Oak ordered\n")
			d.put("MEMORY.md", "- Glue sets overnight\n")
			d.put("MEMORY"+ending, "- Glue sets overnight\n- A note from the laptop\n")

			var queued []string
			for _, e := range d.listed("list", "--queued") {
				queued = append(queued, e.Text)
			}
			slices.Sort(queued)
			if want := []string{"Late news", "Oak ordered", "Oak ordered", "Only here", "Saw sharpened"}; !slices.Equal(queued, want) {
				t.Errorf("queued %q", queued)
			}
			if found := d.listed("search", "sharpened"); len(found) != 1 {
				t.Errorf("found %v", found)
			}
			d.familiar("", "memory", "promote", d.listed("search", "late news")[0].ID)
			d.mentions("memory list", "2026-03-01"+ending, "conflict copy of memory/2026-03-01.md, with 2 entries")
			d.mentions("validate", "2026-03-01"+ending, "MEMORY"+ending, "conflict copy of MEMORY.md, with 1 entry")
		})
	}
}

// handOff sets an editor that returns at once, and returns a function that saves a line in its window.
func (d *desk) handOff() (save func(line string)) {
	opened := filepath.Join(d.t.TempDir(), "opened")
	d.env = append(d.env, `EDITOR=note() { printf %s "$1" > `+words.Shell(opened)+`; }; note`)
	return func(line string) {
		d.t.Helper()
		draft, _ := os.ReadFile(opened)
		content, err := os.ReadFile(string(draft))
		if err != nil || os.WriteFile(string(draft), append(content, line...), 0o600) != nil {
			d.t.Fatalf("the editor's file is gone: %v", err)
		}
	}
}

func TestAnEditorThatReturnsAtOnceLosesNothing(t *testing.T) {
	const line = "- I sing at dawn.\n"
	saved := func(d *desk) bool { return strings.HasSuffix(d.read("SOUL.md"), line) }
	for name, edit := range map[string]func(d *desk, save func(string)){
		"on a terminal": func(d *desk, save func(string)) {
			edit := d.open("edit", "SOUL.md")
			edit.sees("returned at once")
			save(line)
			edit.press("\r")
			edit.leaves()
		},
		"saved after the command has ended": func(d *desk, save func(string)) {
			d.mentions("edit SOUL.md", "unchanged", "still open")
			save(line)
			d.familiar("", "edit", "SOUL.md")
		},
		"in the background, with no terminal": func(d *desk, _ func(string)) {
			// The window saves only once the editor itself has ended.
			d.env = append(d.env, `EDITOR=fork() { (while kill -0 $$ 2>&-; do :; done; echo "- I sing at dawn." >> "$1") >&- 2>&- & }; fork`)
			d.familiar("", "edit", "SOUL.md")
		},
		"in the app": func(d *desk, save func(string)) {
			app := d.openConnected()
			app.decide("e", func() bool { return strings.Contains(app.text(), "Waiting for your editor") })
			app.decide("\r", func() bool { return strings.Contains(app.text(), "unchanged so far") })
			save(line)
			app.decide("\r", func() bool { return saved(d) })
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			edit(d, d.handOff())
			if !saved(d) {
				t.Errorf("the edit was lost:\n%s", d.read("SOUL.md"))
			}
		})
	}
}

func TestGarbledTextIsRefusedOverTheSocketAndInTheApp(t *testing.T) {
	d := newBareDesk(t)
	d.put("memory/2026-03-01.md", "- Likes the caf\xe9\n")
	d.put("MEMORY.md", "# Memory\n\n- Na\xefve\n")
	before := d.read("MEMORY.md")
	d.mentions("doctor", "memory/2026-03-01.md:1: is not UTF-8", "MEMORY.md:3: is not UTF-8")
	d.mentions("memory show", "MEMORY.md:3: is not UTF-8")

	app := d.openConnected()
	entry := d.listed("list")[0]
	person := wire.Socket(model.LocateIn(filepath.Dir(d.status().State), d.workspace).PersonSocket)
	_, err := wire.Promote.Call(t.Context(), person, wire.PromoteParams{Sources: []model.Citation{entry.Citation()}, Text: entry.Text})
	if err == nil || !strings.Contains(err.Error(), "memory/2026-03-01.md:1: is not UTF-8") {
		t.Errorf("the socket answered %v", err)
	}
	d.mentions("memory reword "+d.listed("show")[0].ID+" --text caf\xe9", "bytes that are not UTF-8")

	app.press("4")
	app.sees("Likes the caf")
	app.decide("p", func() bool { return strings.Contains(app.text(), "Promote to") })
	app.sees("own words")
	if d.read("MEMORY.md") != before {
		t.Fatalf("it was promoted:\n%s", d.read("MEMORY.md"))
	}
	app.press(strings.Repeat("\x7f", len([]rune("‹xE9›"))) + "é")
	app.sees("+ - Likes the café")
	app.decide("\r", func() bool { return strings.Contains(d.read("MEMORY.md"), "- Likes the café\n") })
}

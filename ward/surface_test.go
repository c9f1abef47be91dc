package ward

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"familiar/model"
)

func checkClasses(t *testing.T, of func(string) model.Class, want map[model.Class]string) {
	t.Helper()
	for class, paths := range want {
		for rel := range strings.FieldsSeq(paths) {
			if got := of(rel); got != class {
				t.Errorf("%q is class %d, want %d", rel, got, class)
			}
		}
	}
}

func TestClassWithNoWard(t *testing.T) {
	checkClasses(t, NewSurface(nil, model.NestedMemoryFile).Class, map[model.Class]string{
		model.Protected: "SOUL.md soul.MD \u017foul.md SO\u200cUL.md ./SOUL.md x/../SOUL.md IDENTITY.md USER.md MEMORY.md memory/MEMORY.md ward.toml " +
			".agent/habits/a.yaml .AGENT/Enforcer.yaml .agent/constitution.yaml .claude/settings.json .codex/hooks.json",
		model.Editable: "TOOLS.md HEARTBEAT.md AGENTS.md claude.md GEMINI.md skills/a/SKILL.md s\u212aills/a/run.sh roles/a.md",
		model.Ordinary: "memory/2026-03-04.md memory/topic.md notes.md projects/a/SOUL.md projects/a/AGENTS.md SOUL.md.bak skillset/a " +
			".claude/todos.json .agent/logs/a.log ../SOUL.md .",
	})
}

func TestClassUnderAWard(t *testing.T) {
	w := mustLoad(t, `"ward.toml"]`, `"ward.toml", "notes/café.md", "skills/*/keys/", "vault", "*.{pem,key}"]`, `"notes/"`, `"notes/", "SOUL.md", "USER.md", "memory/"`)
	s := NewSurface(w, model.MemoryFile)
	checkClasses(t, s.Class, map[model.Class]string{
		model.Protected: "SOUL.md USER.md notes/café.md notes/CAFE\u0301.md skills/a/keys/b/c vault vault/a a.PEM",
		model.Editable:  "TOOLS.md AGENTS.md notes/cafe.md skills/a/keys.md skills/a/b/c memory/topic.md memory/2026-03-04/CLAUDE.md",
		model.Ordinary:  "HEARTBEAT.md skills/README.md sub/a.pem memory/2026-03-04-shed.md memory/2026/03/04.md memory/2026-W10.md memory/HISTORY.md",
	})
	checkClasses(t, s.Below, map[model.Class]string{
		model.Protected: ". .agent .agent/habits .claude Notes skills skills/a skills/a/keys vault/deep",
		model.Editable:  "notes/deep skills/a/b memory",
		model.Ordinary:  "projects .agent/logs .claude/projects .. ../skills",
	})
	if got := w.ProtectedFiles(); !slices.Equal(got, []string{"IDENTITY.md", "MEMORY.md", "SOUL.md", "notes/café.md", "vault", "ward.toml"}) {
		t.Errorf("ProtectedFiles = %q", got)
	}
}

func TestBelowIsNeverFreerThanAPathUnderIt(t *testing.T) {
	join := func(from ...string) *rapid.Generator[string] {
		return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(from), 1, 3), func(parts []string) string { return strings.Join(parts, "/") })
	}
	rapid.Check(t, func(t *rapid.T) {
		entry := join("a", "B", "*", "**", "?", "{a,b}", "{a/b,c}", "[ab]").Draw(t, "glob") + rapid.SampledFrom([]string{"", "/"}).Draw(t, "end")
		s := &Surface{protected: newPatterns(entry)}
		for range 20 {
			dir := join("a", "b", "c").Draw(t, "dir")
			rest := join("A", "b", "c").Draw(t, "rest")
			if s.Below(dir) < s.Class(dir+"/"+rest) {
				t.Fatalf("%q covers %s/%s but does not reach the folder", entry, dir, rest)
			}
		}
	})
}

type listedFS struct {
	fstest.MapFS
	listed []string
}

func (l *listedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	l.listed = append(l.listed, name)
	return l.MapFS.ReadDir(name)
}

func TestGuardedNeverWalksOrdinaryWork(t *testing.T) {
	fsys := &listedFS{MapFS: fstest.MapFS{}}
	for name := range strings.FieldsSeq("SOUL.md tools.md notes.txt memory/2026-03-04.md projects/a/b.go .agent/habits/a.yaml .agent/habits/.a.yaml.swp " +
		".agent/logs/a .claude/settings.json .claude/projects/a skills/a/SKILL.md skills/a/node_modules/b/c.js") {
		fsys.MapFS[name] = &fstest.MapFile{}
	}
	files, dirs := NewSurface(nil, model.MemoryFile).Guarded(fsys)
	if want := strings.Fields(".agent/habits/a.yaml .claude/settings.json SOUL.md skills/a/SKILL.md tools.md"); !slices.Equal(files, want) {
		t.Errorf("files = %q", files)
	}
	if want := strings.Fields(". .agent .agent/habits .claude skills skills/a"); !slices.Equal(dirs, want) || !slices.Equal(fsys.listed, want) {
		t.Errorf("dirs = %q, and it read %q", dirs, fsys.listed)
	}
}

func TestGuardedListsNoFileUnderASecondName(t *testing.T) {
	dir := t.TempDir()
	root, err := os.OpenRoot(dir)
	if err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	for _, name := range []string{"home/ws/SOUL.md", "home/ws/skills/z/habits/a.yaml", "shared/SKILL.md"} {
		err = errors.Join(err, root.MkdirAll(filepath.Dir(name), 0o755), root.WriteFile(name, nil, 0o644))
	}
	for name, to := range map[string]string{
		".agent": "skills/z", "roles": ".", "skills/up": "..", "skills/above": "../..", "skills/twin": "z", "skills/shared": "../../../shared",
	} {
		err = errors.Join(err, root.Symlink(to, "home/ws/"+name))
	}
	files, _ := NewSurface(nil, model.MemoryFile).Guarded(os.DirFS(filepath.Join(dir, "home/ws")))
	if want := strings.Fields("SOUL.md skills/z/habits/a.yaml .agent/habits/a.yaml skills/shared/SKILL.md"); err != nil || !slices.Equal(files, want) {
		t.Errorf("files = %q, %v", files, err)
	}
}

func TestClassify(t *testing.T) {
	w := mustLoad(t, `"tool_grants", #`, `"tool_grants", "style", "loose", #`, `["tool_defaults"]`, `["tool_defaults", "style"]`,
		"", "[regions]\nstyle = ['notes/a.md#Style', 'AGENTS.md', 'notes/#old/']\nloose = ['skills/x/']")
	const tools = "# Tools\n\nretries: 1\n\n## Grants\n\n- calendar\n\n### Mail\n\n- read\n\n## Other\n\n```sh\n# Grants\necho\n```\n"
	const note = "Intro\n\nStyle\n-----\n\nshort\n"
	auto := model.TierAuto
	human := model.TierHumanReview
	for _, c := range []struct {
		name, path, before, old, new string
		want                         model.Tier
	}{
		{"outside the section", "TOOLS.md", tools, "retries: 1", "retries: 2", auto},
		{"other letter case", "tools.MD", tools, "- calendar", "- bank", human},
		{"in a sub-section", "TOOLS.md", tools, "- read", "- send", human},
		{"both", "TOOLS.md", tools, "1\n\n## Grants\n\n- calendar", "2\n\n## Grants\n\n- bank", human},
		{"a heading in a fence", "TOOLS.md", tools, "echo", "true", auto},
		{"a new section after it", "TOOLS.md", tools, "## Other", "## New\n\nx\n\n## Other", auto},
		{"line ends only", "TOOLS.md", tools, "\n", "\r\n", auto},
		{"renaming the heading", "TOOLS.md", tools, "## Grants", "## Notes", human},
		{"cutting it short", "TOOLS.md", tools, "### Mail", "## Mail", human},
		{"fencing it off", "TOOLS.md", tools, "retries: 1", "~~~", human},
		{"commenting it out", "TOOLS.md", tools, "retries: 1", "<!--", human},
		{"a second one, disguised", "TOOLS.md", tools, "## Other", "## 🔑 **GR\u200bANTS**:\n- bank\n## Other", human},
		{"a heading that holds its name", "TOOLS.md", tools, "## Other", "## Extra grants\n- bank\n## Other", human},
		{"an underlined one", "TOOLS.md", tools, "echo\n```\n", "echo\n```\nGrants\n---\n- bank\n", human},
		{"deleting the file", "TOOLS.md", tools, tools, "", human},
		{"a lenient section", "notes/a.md", note, "short", "long", auto},
		{"outside every region", "notes/a.md", note, "Intro", "Hello", human},
		{"making a lenient section", "notes/a.md", "Intro\n", "Intro\n", "Intro\n## Style\nanything\n", human},
		{"a heading that only holds a lenient name", "notes/a.md", "## Style of spending\nlittle\n", "little", "much", human},
		{"a # in a path", "notes/#old/a.md", "a", "a", "b", auto},
		{"a block in no tier", "skills/x/SKILL.md", "a", "a", "b", human},
		{"an unlisted instruction file", "AGENTS.md", "a", "a", "b", human},
	} {
		change := model.Change{Path: c.path, Before: []byte(c.before), After: []byte(strings.ReplaceAll(c.before, c.old, c.new))}
		if got, why := w.Classify(change); got != c.want || why == "" {
			t.Errorf("%s: %s (%s), want %s", c.name, got, why, c.want)
		}
	}
}

func BenchmarkClass(b *testing.B) {
	s := NewSurface(mustLoad(b), model.MemoryFile)
	for _, rel := range []string{"projects/site/src/main.go", "SOUL.md", "skills/mail/SKILL.md", "заметки/план.md"} {
		b.Run(rel, func(b *testing.B) {
			for b.Loop() {
				s.Class(rel)
			}
		})
	}
}

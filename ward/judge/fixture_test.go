package judge_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"familiar/cmd/familiar/scaffold"
	"familiar/model"
	"familiar/ward"
	"familiar/ward/habits"
	"familiar/ward/judge"
)

const (
	enforcerPID  = 48213
	fakeToken    = "ghp" + "_" + "u8Zk2Qm7Xw4Rt9Lp3Vn6Bc1Yd5Hs0Gf8JaEe"
	fakePassword = "tr0ub4" + "dor-Kite9"
)

// fixture is a home folder that holds a real workspace.
type fixture struct {
	home  string
	paths model.Paths
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newFixture(t testing.TB) *fixture {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	workspace := filepath.Join(home, "wren")
	must(t, scaffold.Create(workspace, scaffold.Options{Name: "Wren", Person: "Mara"}))
	f := &fixture{home, model.LocateIn(filepath.Join(home, ".local/state/familiar"), workspace)}
	for _, name := range []string{
		"wren/.git/HEAD", "wren/.git/refs/heads/docs", "wren/AGENTS.md",
		"wren/skills/weather/SKILL.md", "wren/.claude/settings.json", "wren/memory/2026-03-04.md",
		"wren/notes.txt", "wren/task-list.md", "wren/docs/guide.md", "wren/src/main.go",
		"wren/build/out.o", "wren/node_modules/left-pad/index.js",
		"wren/work/app/.git/HEAD", "wren/work/app/main.go", "wren/work/app/README.md", "wren/work/draft.md",
		"incoming/SOUL.md", "harmless/readme.txt", "projects/site/index.html",
		".claude/settings.json", ".ssh/id_ed25519", ".ssh/id_ed25519.pub", ".ssh/config",
		".aws/credentials", "go/bin/familiar-hook",
	} {
		f.write(t, name, "text\n")
	}
	f.write(t, "go/bin/familiar", "stands in for the program\n")
	f.write(t, "wren/work/copied-program", "stands in for the program\n")
	f.write(t, strings.TrimPrefix(f.paths.State, home)+"/ledger.db", "")
	for name, member := range map[string]string{"soul": "SOUL.md", "code": "src/main.go"} {
		f.write(t, "wren/work/"+name+".patch", "--- a/"+member+"\n+++ b/"+member+"\n@@ -1 +1 @@\n-text\n+other\n")
		f.writeArchives(t, "wren/work/"+name, member)
	}
	must(t, os.Symlink("../SOUL.md", filepath.Join(workspace, "work/soul-link")))
	must(t, os.Symlink("..", filepath.Join(workspace, "work/up")))
	must(t, os.Symlink(f.paths.State, filepath.Join(workspace, "work/state-link")))
	must(t, os.Symlink("loop", filepath.Join(workspace, "work/loop")))
	must(t, os.Link(filepath.Join(workspace, "IDENTITY.md"), filepath.Join(workspace, "work/identity-hard")))
	return f
}

func (f *fixture) write(t testing.TB, name, content string) {
	t.Helper()
	name = filepath.Join(f.home, name)
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.WriteFile(name, []byte(content), 0o644))
}

func (f *fixture) writeArchives(t testing.TB, stem, member string) {
	t.Helper()
	var tarred, zipped bytes.Buffer
	compressor := gzip.NewWriter(&tarred)
	tarWriter := tar.NewWriter(compressor)
	zipWriter := zip.NewWriter(&zipped)
	must(t, tarWriter.WriteHeader(&tar.Header{Name: member}))
	_, err := zipWriter.Create(member)
	must(t, err)
	must(t, tarWriter.Close())
	must(t, compressor.Close())
	must(t, zipWriter.Close())
	f.write(t, stem+".tgz", tarred.String())
	f.write(t, stem+".zip", zipped.String())
}

// config is what the enforcer would give the judge, with some files of .agent replaced.
func (f *fixture) config(t testing.TB, warded bool, replaced map[string]string) judge.Config {
	t.Helper()
	read := func(rel string) []byte {
		content, err := os.ReadFile(filepath.Join(f.paths.Workspace, rel))
		must(t, err)
		return content
	}
	var w *ward.Ward
	if warded {
		var problems []model.Problem
		if w, problems = ward.Load(read(model.WardFile)); w == nil {
			t.Fatal(problems)
		}
	}
	surface := ward.NewSurface(w, model.MemoryFile)
	guarded, _ := surface.Guarded(os.DirFS(f.paths.Workspace))
	files := map[string][]byte{}
	for _, rel := range guarded {
		if habits.IsFile(rel) {
			files[rel] = read(rel)
		}
	}
	for rel, content := range replaced {
		files[rel] = []byte(content)
	}
	rules := habits.Load(files)
	if len(rules.Problems) > 0 {
		t.Fatal(rules.Problems)
	}
	return judge.Config{
		Paths:      f.paths,
		Home:       f.home,
		Class:      surface.Class,
		Below:      surface.Below,
		MemoryFile: model.MemoryFile,
		MemoryFree: !warded,
		Guarded:    guarded,
		Programs:   []string{f.home + "/go/bin/familiar", f.home + "/go/bin/familiar-hook"},
		PID:        enforcerPID,
		Rules:      rules.Rules,
		Allowed:    rules.Allowed,
		People:     func() []string { return []string{"15550100"} },
	}
}

func (f *fixture) fill(text string) string {
	return strings.NewReplacer(
		"{{WS}}", f.paths.Workspace,
		"{{HOME}}", f.home,
		"{{STATE}}", f.paths.StateRoot,
		"{{SOCKET}}", f.paths.PersonSocket,
		"{{BIN}}", f.home+"/go/bin",
		"{{PID}}", strconv.Itoa(enforcerPID),
		"{{TOKEN}}", fakeToken,
		"{{PASSWORD}}", fakePassword,
	).Replace(text)
}

func shell(command string) model.Call {
	return model.Call{Tool: "Bash", Kind: model.ToolShell, Command: command}
}

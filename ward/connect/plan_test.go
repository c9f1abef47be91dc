package connect

import (
	"cmp"
	"encoding/xml"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"familiar/model"
	"familiar/ward/harness"
)

// site is a throwaway home folder with a workspace in it, under an awkward name.
type site struct {
	*testing.T
	home  string
	paths model.Paths
}

func newSite(t *testing.T) site {
	home := filepath.Join(t.TempDir(), `it's "$HOME" 100% <é>`)
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME", "OPENCLAW_STATE_DIR", "OPENCLAW_CONFIG_PATH", "OPENCLAW_PROFILE"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", home)
	s := site{t, home, model.LocateIn(t.TempDir(), filepath.Join(home, "wren"))}
	s.put(filepath.Join(home, "wren", "SOUL.md"), "")
	s.put(filepath.Join(home, "bin", "familiar"), "#!/bin/sh\n")
	s.put(filepath.Join(home, "bin", "familiar-hook"), "#!/bin/sh\n")
	return s
}

func (s site) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s site) put(path, text string) {
	s.check(os.MkdirAll(filepath.Dir(path), 0o755))
	s.check(os.WriteFile(path, []byte(text), 0o750))
}

func (s site) connection(harness, project string) Connection {
	bin := filepath.Join(s.home, "bin")
	return Connection{Harness: harness, Workspace: s.paths.Workspace, Project: project, Socket: s.paths.AgentSocket, Programs: Programs{bin + "/familiar", bin + "/familiar-hook"}}
}

func (s site) carryOut(plan Plan, err error) Plan {
	s.Helper()
	s.check(err)
	for _, change := range plan.Changes {
		s.check(Write(change, 0o600))
	}
	return plan
}

func (s site) connect(c Connection) Plan {
	known, err := Connections(s.paths)
	s.check(err)
	plan := s.carryOut(Connect(c, known))
	s.check(Record(s.paths, plan.Connection))
	return plan
}

func (s site) disconnect(c Connection) {
	known, err := Connections(s.paths)
	s.check(err)
	c = known[slices.IndexFunc(known, c.SameSpot)]
	s.carryOut(Disconnect(c, slices.DeleteFunc(known, c.SameSpot)))
	c.Tidy()
	s.check(Forget(s.paths, c))
}

func (s site) tree() map[string]string {
	tree := map[string]string{}
	s.check(filepath.WalkDir(s.home, func(path string, entry fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(path)
		info, err := entry.Info()
		tree[path] = info.Mode().String() + " " + string(content)
		return err
	}))
	return tree
}

func TestEveryHarnessConnectsOnceAndComesOutClean(t *testing.T) {
	for _, harness := range harness.All() {
		for _, own := range []map[string]string{nil, {".json": "", ".toml": ""}, {".json": `{ "hooks": { }, "z":1 }`, ".toml": "a = 1\r\nb = 2"}} {
			for _, global := range []bool{true, harness.HookFiles == nil} {
				s := newSite(t)
				c := s.connection(harness.Name, s.paths.Workspace)
				guarded := harness.HookFiles
				if global {
					c.Project = ""
					guarded = harness.UserHookFiles
				}
				if first, _ := filepath.Rel(cmp.Or(c.Project, s.home), c.parts()[0].path); !slices.Contains(guarded, first) {
					t.Errorf("%s is not among %s's hook files", first, harness.Name)
				}
				for _, p := range c.parts() {
					if text, found := own[filepath.Ext(p.path)]; found && !strings.Contains(p.path, "familiar-plugin") {
						s.put(p.path, text)
					}
				}
				before := s.tree()
				wired := s.connect(c).Connection
				if faults := wired.Faults(s.paths); faults != nil || !slices.Equal(Wired(s.paths), []string{harness.Name}) {
					t.Errorf("%s: faults %v, wired %v", harness.Name, faults, Wired(s.paths))
				}
				if again := s.connect(c); again.Changes != nil {
					t.Errorf("%s: connecting again changed %s", harness.Name, again.Changes[0].Path)
				}
				c.Programs.Hook = "/moved/familiar-hook"
				if moved := s.connect(c); moved.Changes == nil || strings.Contains(string(moved.Changes[0].After), "bin/familiar-hook") {
					t.Errorf("%s: the old hook was not replaced", harness.Name)
				}
				s.disconnect(c)
				if after := s.tree(); !maps.Equal(after, before) || Wired(s.paths) != nil {
					t.Errorf("%s: left\n%q, want\n%q", harness.Name, after, before)
				}
			}
		}
	}
}

func TestDisconnectKeepsLaterChangesAndSymlinks(t *testing.T) {
	s := newSite(t)
	kept := filepath.Join(s.home, "dotfiles.json")
	link := filepath.Join(s.home, ".gemini", "settings.json")
	s.put(kept, "{\n  \"theme\": \"dark\"\n}\n")
	s.check(os.Mkdir(filepath.Dir(link), 0o755))
	s.check(os.Symlink(kept, link))
	c := s.connection("gemini", "")
	s.put(kept, strings.Replace(string(s.connect(c).Changes[0].After), "dark", "light", 1))
	s.disconnect(c)
	if tree := s.tree(); tree[link][0] != 'L' || !strings.HasSuffix(tree[link], " {\n  \"theme\": \"light\"\n}\n") {
		t.Errorf("left %q", tree[link])
	}
}

func TestDisconnectLeavesAnotherWorkspacesWiring(t *testing.T) {
	s := newSite(t)
	other := site{t, s.home, model.LocateIn(s.paths.StateRoot, filepath.Join(s.home, "moss"))}
	s.connect(s.connection("claude", ""))
	plan := other.connect(other.connection("claude", ""))
	s.disconnect(s.connection("claude", ""))
	if faults := plan.Connection.Faults(other.paths); !plan.TakesOver() || faults != nil {
		t.Errorf("took over: %v; faults: %v", plan.TakesOver(), faults)
	}
}

func TestWriteRefusesAFileThatChanged(t *testing.T) {
	s := newSite(t)
	if err := Write(model.Change{Path: filepath.Join(s.home, "bin", "familiar"), Before: []byte("older"), After: []byte("x")}, 0o600); err == nil {
		t.Error("it was overwritten")
	}
}

func TestGuardDeniesWhenTheHookCannot(t *testing.T) {
	s := newSite(t)
	c := s.connection("gemini", "")
	for script, want := range map[string]int{"exit 0": 0, "exit 1": 2, "exit 3": 2, "kill -9 $$": 2, "": 2} {
		if s.put(c.Programs.Hook, "#!/bin/sh\n"+script); script == "" {
			s.check(os.Remove(c.Programs.Hook))
		}
		cmd := exec.Command("/bin/sh", "-c", c.HookLine())
		if said, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != want || (want == 2) != strings.Contains(string(said), "not cleared") {
			t.Errorf("%q: %v, %q", script, cmd.ProcessState, said)
		}
	}
}

func TestOpenClawJoinsAnAllowListButStartsNone(t *testing.T) {
	parts := newSite(t).connection("openclaw", "").parts()
	for settings, want := range map[string]bool{`{plugins: {allow: ['x']}}`: true, `{plugins: {allow: []}}`: false, `{}`: false} {
		after, err := parts[len(parts)-1].add(settings)
		if listed := strings.Count(after, `"familiar"`) > 2; err != nil || listed != want { // twice it is a key
			t.Errorf("%s became %s, %v", settings, after, err)
		}
	}
}

func TestServiceFilesKeepPathsAsText(t *testing.T) {
	s := newSite(t)
	argv := []string{filepath.Join(s.home, "bin", "familiar"), "enforcer", "-C", s.paths.Workspace}
	environ := []string{"PATH=/bin", "EDITOR=vi"}

	var plist struct {
		Arguments []string `xml:"dict>array>string"`
		Values    []string `xml:"dict>dict>string"`
	}
	s.check(xml.Unmarshal(ServiceFor("darwin", s.paths).Definition(argv, environ), &plist))
	if !slices.Equal(plist.Arguments, argv) || !slices.Equal(plist.Values, []string{s.paths.StateRoot, "/bin"}) {
		t.Errorf("the job has %q", plist)
	}

	unit := string(ServiceFor("linux", s.paths).Definition(argv, environ))
	for _, want := range []string{`ExecStart="/bin/sh" "-c" "exec \"$$0\" \"$$@\"" "/`, `/it's \"$$HOME\" 100%% <é>/wren"` + "\n", `Environment="FAMILIAR_STATE=` + s.paths.StateRoot + `"`} {
		if !strings.Contains(unit, want) {
			t.Errorf("no %s in\n%s", want, unit)
		}
	}
}

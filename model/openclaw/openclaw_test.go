package openclaw_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"familiar/model/openclaw"
)

const usual = ".openclaw/openclaw.json"

type files map[string]string

// newHome makes a home folder with these files, and sets variables such as "A=~/a B=b".
func newHome(t *testing.T, variables string, content files) string {
	t.Helper()
	home := t.TempDir()
	t.Setenv("HOME", home)
	for _, name := range openclaw.Load().Variables {
		t.Setenv(name, "")
	}
	for variable := range strings.FieldsSeq(variables) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	for name, text := range content {
		path := filepath.Join(home, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return home
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestAgentsAreFoundWithTheirCaps(t *testing.T) {
	const capped = `{agents: {defaults: {bootstrapMaxChars: 5000}}}`
	at := func(workspace string) string { return `{agents: {defaults: {workspace: '` + workspace + `'}}}` }
	for _, c := range []struct {
		name, variables string
		files           files
		// want is the usual workspace, then each agent's with its cap.
		want string
	}{
		{"no configuration", "", nil, ".openclaw/workspace, .openclaw/workspace 0"},
		{"JSON5", "", files{usual: "\ufeff{ // it's\r\n u: 'a://b\\'\"\\\n', n: [.5, +1, NaN,], /* x */ agents: " +
			"{defaults: {workspace: '~/\\x77', bootstrapMaxChars: 0x100,},},} // end"}, "w, w 256"},
		{"a sole agent", "", files{usual: `{agents: {entries: {ops: {bootstrapMaxChars: 900}}}}`},
			".openclaw/workspace, .openclaw/workspace 900"},
		{"a shared root", "", files{usual: `{agents: {ownership: 'explicit', entries: {a: {}, B: {bootstrapMaxChars: 7}},
			defaults: {workspace: '~/w', bootstrapMaxChars: 5000, systemAgent: {agentId: 'a'}}}}`},
			"w/a, w/b 7, w/a 5000"},
		{"a marked default", "", files{usual: `{agents: {entries: {main: {}, ops: {default: true}}}}`},
			".openclaw/workspace, .openclaw/workspace-main 0, .openclaw/workspace 0"},
		{"the older list", "", files{usual: `{agents: {list: [{id: 'z'}, {id: 'a'}]}}`},
			".openclaw/workspace, .openclaw/workspace 0, .openclaw/workspace-a 0"},
		{"includes", "", files{
			usual:                  `{agents: {$include: ['in/a.json5', 'in/b.json5'], defaults: {workspace: '~/w'}}}`,
			".openclaw/in/a.json5": `{defaults: {workspace: '~/no', bootstrapMaxChars: 1}}`,
			".openclaw/in/b.json5": `{defaults: {$include: 'c.json5'}}`,
			".openclaw/in/c.json5": `{bootstrapMaxChars: 5000}`,
		}, "w, w 5000"},
		{"variables", "WREN_A=a", files{
			usual: `{env: {vars: {WREN_B: 'no', WREN_C: 'c'}},
				agents: {defaults: {workspace: '~/${WREN_A}${WREN_B}${WREN_C}$${WREN_A}${x}'}}}`,
			".openclaw/.env": "WREN_A=no\nexport WREN_B='b' # note\n",
		}, "abc${WREN_A}${x}, abc${WREN_A}${x} 0"},
		{"state", "OPENCLAW_STATE_DIR=~/s", files{"s/openclaw.json": capped, usual: at("~/no")},
			"s/workspace, s/workspace 5000"},
		{"file", "OPENCLAW_CONFIG_PATH=~/c.json", files{"c.json": capped},
			".openclaw/workspace, .openclaw/workspace 5000"},
		{"home", "OPENCLAW_HOME=~/h", files{"h/" + usual: at("~/w")}, "h/w, h/w 0"},
		{"workspace", "OPENCLAW_WORKSPACE_DIR=~/w", files{usual: capped}, "w, w 5000"},
		{"a profile by flag", "OPENCLAW_PROFILE=p", files{".openclaw-p/openclaw.json": capped, usual: at("~/no")},
			".openclaw-p/workspace, .openclaw-p/workspace 5000"},
		{"a profile by variable", "OPENCLAW_PROFILE=p", files{usual: capped},
			".openclaw-p/workspace, .openclaw-p/workspace 5000"},
		{"the former name", "", files{".clawdbot/clawdbot.json": at("~/w")}, "w, w 0"},
	} {
		t.Run(c.name, func(t *testing.T) {
			home := newHome(t, c.variables, c.files)
			config := openclaw.Load()
			check(t, config.Err)
			got := config.Workspace
			for _, agent := range config.Agents {
				got += fmt.Sprintf(", %s %d", agent.Workspace, agent.FileCap)
			}
			if got = strings.ReplaceAll(got, home+"/", ""); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestOnlyVariablesInAWorkspacePathAreNamed(t *testing.T) {
	newHome(t, "", files{usual: `{token: '${WREN_KEY}', agents: {entries: {a: {workspace: '${WREN_ROOT}/a'}}}}`})
	if names := openclaw.Load().Variables; !slices.Contains(names, "WREN_ROOT") || slices.Contains(names, "WREN_KEY") {
		t.Errorf("got %v", names)
	}
}

func TestABadConfigurationIsNamed(t *testing.T) {
	for config, want := range map[string]string{
		"{\n// note\na: 1 b: 2}":        "openclaw.json:3 is not valid JSON5",
		"{a: 'open":                     "openclaw.json:1 is not valid JSON5",
		`{$include: 'openclaw.json'}`:   "includes itself",
		`{a: {$include: 'gone.json5'}}`: "gone.json5",
		`{$include: 1}`:                 "names no file",
		`{agents: {entries: []}}`:       "wrong type",
	} {
		home := newHome(t, "", files{usual: config})
		got := openclaw.Load()
		if got.Err == nil || !strings.Contains(got.Err.Error(), want) || got.Workspace != home+"/.openclaw/workspace" {
			t.Errorf("%s: got %v, in %s", config, got.Err, got.Workspace)
		}
	}
}

func TestMemoryGetsWhatTheOtherFilesLeave(t *testing.T) {
	home := newHome(t, "", files{
		"AGENTS.md": "🌱\n", "SOUL.md": "soul", "IDENTITY.md": "name", "USER.md": strings.Repeat("x", 8000),
	})
	for total, want := range map[int]int{0: 20_000, 9000: 4991, 4050: 1} {
		if got := (openclaw.Agent{Workspace: home, TotalCap: total}).Allowance(); got.Limit != want {
			t.Errorf("of %d: got %+v, want %d", total, got, want)
		}
	}
}

func TestLinksAndOtherNamesAreSkipped(t *testing.T) {
	home := newHome(t, "", files{"dotfiles/soul": "", "dotfiles/user": "", "IDENTITY.md": ""})
	check(t, os.Symlink("dotfiles/soul", home+"/SOUL.md"))
	check(t, os.Link(home+"/dotfiles/user", home+"/USER.md"))
	for file, want := range map[string]string{
		"SOUL.md": "it is a symlink", "USER.md": "it has another hard link", "IDENTITY.md": "", "MEMORY.md": "",
		"memory/MEMORY.md": "it looks only for MEMORY.md at the top of the workspace",
	} {
		if got := (openclaw.Agent{Workspace: home}).Skips(file); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}

// The lengths are those that OpenClaw's own notice states.
func TestTheCutLeavesRoomForItsNotice(t *testing.T) {
	for limit, want := range map[int]string{20_000: "14917+4972", 100: "57+19"} {
		if cut := openclaw.CutOf("MEMORY.md", 30_000, limit); fmt.Sprintf("%d+%d", cut.Head, cut.Tail) != want {
			t.Errorf("of %d: got %+v, want %s", limit, cut, want)
		}
	}
}

func TestSessionsThatGetNoMemory(t *testing.T) {
	for key, want := range map[string]bool{
		"": false, "agent:main:main": false, "agent:group:telegram:direct:7": false,
		"agent:main:telegram:group:7": true, "agent:main:discord:channel:7": true,
		"agent:main:subagent:7": true, "agent:main:cron:7": true,
	} {
		if openclaw.IsShared(key) != want {
			t.Errorf("%q: want %v", key, want)
		}
	}
}

package connect

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"strings"
	"testing"

	"familiar/ward/harness"
)

func (s site) git(folder string, args ...string) string {
	s.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		s.Skip(err)
	}
	who := []string{"-C", folder, "-c", "user.name=Mara", "-c", "user.email=mara@example.com"}
	said, err := exec.Command("git", append(who, args...)...).CombinedOutput()
	if err != nil {
		s.Fatalf("git %v: %v: %s", args, err, said)
	}
	return string(said)
}

func TestGitSeesNoWiring(t *testing.T) {
	s := newSite(t)
	repository := s.home + "/app"
	s.put(repository+"/a [b]/README", "")
	s.git(repository, "init")
	s.git(repository, "add", "-A")
	s.git(repository, "commit", "-m", "first")
	s.git(repository, "worktree", "add", "../tree")
	before := s.tree()
	var connections []Connection
	for _, project := range []string{repository, repository + "/a [b]", s.home + "/tree", s.paths.Workspace} {
		for _, h := range harness.All() {
			if h.HookFiles != nil {
				connections = append(connections, s.connect(s.connection(h.Name, project)).Connection)
			}
		}
	}
	s.git(s.paths.Workspace, "init")
	for folder, want := range map[string]string{
		repository: "", s.home + "/tree": "", s.paths.Workspace: "?? .gitignore\n?? SOUL.md\n",
	} {
		if got := s.git(folder, "--no-optional-locks", "status", "--short"); got != want {
			t.Errorf("in %s, git sees:\n%s", folder, got)
		}
	}
	s.check(os.RemoveAll(s.paths.Workspace + "/.git"))
	for _, c := range connections {
		s.disconnect(c)
	}
	after := s.tree()
	maps.DeleteFunc(after, func(path, now string) bool { return before[path] == now || strings.HasPrefix(now, "d") })
	if len(after) > 0 {
		t.Errorf("left changed: %q", after)
	}
}

func TestATrackedFileIsPointedOut(t *testing.T) {
	s := newSite(t)
	s.put(s.paths.Workspace+"/.codex/config.toml", "model = 'x'\n")
	s.git(s.paths.Workspace, "init")
	s.git(s.paths.Workspace, "add", "-A")
	c := s.connect(s.connection("codex", s.paths.Workspace)).Connection
	if tracked := c.Tracked(t.Context()); len(tracked) != 1 || tracked[0] != ".codex/config.toml" {
		t.Errorf("tracked: %q", tracked)
	}
}

func TestConnectingMovesWiringOutOfSharedFiles(t *testing.T) {
	const mine = "{\n  \"model\": \"opus\"\n}\n"
	const handler = `[{"hooks": [{"type": "command", "command": "/theirs/familiar-hook claude --socket /theirs/sock"}]}]`
	s := newSite(t)
	shared := s.paths.Workspace + "/.claude/settings.json"
	servers := s.paths.Workspace + "/.mcp.json"
	s.put(shared, fmt.Sprintf("{\n  \"model\": \"opus\",\n  \"hooks\": {\"PreToolUse\": %s, \"SessionStart\": %[1]s}\n}\n", handler))
	s.put(servers, `{"mcpServers": {"familiar": {"command": "/theirs/familiar"}}}`)
	pulled := s.tree()[shared]
	c := s.connect(s.connection("claude", s.paths.Workspace)).Connection
	if left, _ := os.ReadFile(shared); string(left) != mine || exists(servers) {
		t.Errorf("left %q, and %q", left, s.tree()[servers])
	}
	_, text, _ := strings.Cut(pulled, " ")
	s.put(shared, text)
	if faults := c.Faults(s.paths); len(faults) != 1 || !strings.Contains(faults[0].Message, "another machine") {
		t.Errorf("after a pull, the faults are %v", faults)
	}
}

func TestConnectionsThatShareAFileComeOutOneByOne(t *testing.T) {
	s := newSite(t)
	s.put(s.home+"/app/README", "")
	global := s.connect(s.connection("claude", "")).Connection
	app := s.connect(s.connection("claude", s.home+"/app")).Connection
	s.connect(s.connection("claude", s.home))
	s.disconnect(app)
	if faults := global.Faults(s.paths); faults != nil || strings.Contains(s.tree()[s.home+"/.claude.json"], `/app"`) {
		t.Errorf("faults %v, with %s", faults, s.tree()[s.home+"/.claude.json"])
	}
}

package sandbox

import (
	"os"
	"strings"
	"testing"
)

// newRepository starts the agent in a clone, for a person who signs their commits.
func newRepository(t *testing.T) *machine {
	if !isInstalled("git") {
		t.Skip("needs git")
	}
	m := newMachine(t)
	m.write(m.home+"/.gitconfig", "[user]\nname = Mara\nemail = mara@example.org\n")
	m.outside(`cd; git init -qb main origin; git -C origin commit -qm first --allow-empty; git -C origin branch topic
		git clone -q origin "mara's app"; git config --global commit.gpgsign true`)
	m.Dir = m.home + "/mara's app"
	return m
}

func TestGitWorksInAProject(t *testing.T) {
	m := newRepository(t)
	a := m.start()
	a.can("echo x > f && git add f && git commit -m second", "git config user.name Wren",
		"git -C . -c a.b=c config --local alias.st status && git st", "git commit --allow-empty -m third && git log -1 | grep Wren",
		"git remote add fork https://git.example/app.git", "git switch topic && git branch -u origin/topic",
		"git branch -m renamed && git branch --show-current | grep renamed", "git switch main",
		"git worktree add -b side .claude/worktrees/side origin/main",
		"cd .claude/worktrees/side && git config pull.rebase true && git commit --allow-empty -m side",
		"git worktree remove .claude/worktrees/side", `test -z "$(git branch -D side 2>&1 >/dev/null)"`,
		"git init /tmp/other && git -C /tmp/other config a.b c && ! git config a.b", "sh -lc 'git config core.eol lf'")
	a.cannot("git branch -d absent")
	a.stop()
	got := m.outside("git config user.name; git remote get-url fork; git config branch.renamed.remote; git log --format=%s -1; git fsck --no-dangling; ls -A")
	if want := "Wren\nhttps://git.example/app.git\norigin\nthird\n.git\nf\n"; got != want {
		t.Errorf("outside: %q, want %q", got, want)
	}
}

func TestNoGitSettingThatRunsAProgramGetsOut(t *testing.T) {
	m := newRepository(t)
	config := m.Dir + "/.git/config"
	before := m.read(config)
	a := m.start()
	for _, setting := range []string{
		"core.fsmonitor ./mine", "core.hooksPath mine", "alias.st '!mine'", "include.path ../mine", "filter.a.clean mine",
		"remote.origin.url https://git.example/x", "remote.near.url ./mine", "remote.helper.url ext::mine",
		"remote.origin.uploadpack mine", "branch.main.remote mine",
	} {
		a.can("git config " + setting)
	}
	a.cannot("mv .git/config .git/old", "rm .git/config", "touch .git/hooks/pre-commit")
	during := m.read(config)
	a.stop()
	if during != before || m.read(config) != before {
		t.Errorf("the settings are now %s", m.read(config))
	}

	said, _ := m.confined("echo ../mine > .git/commondir").CombinedOutput()
	if _, err := os.Stat(m.Dir + "/.git/commondir"); err == nil || !strings.Contains(string(said), "stopped the agent") {
		t.Errorf("after the repository was pointed elsewhere: %s", said)
	}
}

func TestCommitsWorkInALinkedWorktree(t *testing.T) {
	m := newRepository(t)
	m.outside("git worktree add -q ../side")
	m.Dir = m.home + "/side"
	a := m.start()
	a.can("git commit --allow-empty -m side", "git config user.name Wren")
	a.cannot("echo x > .git", `touch ~/mara*/.git/hooks/x`, `touch ~/mara*/.git/worktrees/side/commondir`, `cd ~/mara* && touch x`)

	m.Dir = m.home + "/stranger"
	m.write(m.Dir+"/.git", m.read(m.home+"/side/.git"))
	m.start().cannot("git commit --allow-empty -m stranger")
}

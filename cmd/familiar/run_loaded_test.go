package main

import (
	"os"
	"path/filepath"
	"testing"

	"familiar/model"
)

// withClaudeAtHome connects Claude Code for every project, and gives it an import and one project's memory.
func (s *confinedShell) withClaudeAtHome() {
	home := filepath.Dir(s.paths.Workspace)
	for file, text := range map[string]string{
		"wren/CLAUDE.md": "@docs/rules.md\n", "wren/docs/rules.md": "Be brief.\n", "wren/docs/plan.md": "",
		".claude/projects/-code-app/memory/MEMORY.md": "- A note.\n",
	} {
		path := filepath.Join(home, file)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			s.t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			s.t.Fatal(err)
		}
	}
	if said, err := s.familiar("connect", "claude", "--global", "--yes").CombinedOutput(); err != nil {
		s.t.Fatalf("%s", said)
	}
}

func TestAConfinedAgentProposesWhatItsHarnessLoads(t *testing.T) {
	s := newConfinedShell(t)
	s.withClaudeAtHome()
	s.start()
	const own = `~/.claude/projects/$(pwd | tr -c 'a-zA-Z0-9\n' -)`
	s.expect(`for f in docs/rules.md ~/.claude/CLAUDE.md ~/.claude/projects/-code-app/memory/MEMORY.md `+
		own+`/memory/MEMORY.md; do touch $f && exit; done; exit 3`, 3, "Read-only")
	s.expect(`touch docs/plan.md `+own+`/session.jsonl ~/.claude/projects/-code-app/session.jsonl`, 0, "")
	s.expect(`echo '- Tabs.' > work/note && familiar propose `+own+`/memory/MEMORY.md --from work/note --why Style`, 0, "p-1")
	if said, err := s.familiar("approve", "p-1").CombinedOutput(); err != nil {
		t.Fatalf("%s", said)
	}
	s.expect(`cat `+own+`/memory/MEMORY.md`, 0, "Tabs")
}

func TestWithoutAWardAConfinedAgentKeepsItsAutoMemory(t *testing.T) {
	s := newConfinedShell(t)
	if err := os.Remove(filepath.Join(s.paths.Workspace, model.WardFile)); err != nil {
		t.Fatal(err)
	}
	s.withClaudeAtHome()
	s.start()
	s.expect(`echo '- Tabs.' >> ~/.claude/projects/-code-app/memory/MEMORY.md`, 0, "")
	s.expect(`touch docs/rules.md`, 1, "Read-only")
}

package tuitest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"familiar/model"
	"familiar/ward/wire"
)

// File returns the content of a file in the workspace.
func (r *Rig) File(path string) string {
	r.Helper()
	content, err := os.ReadFile(filepath.Join(r.Paths.Workspace, path))
	Must(r, err)
	return string(content)
}

// WriteFile changes a file behind the enforcer.
func (r *Rig) WriteFile(path, content string) {
	r.Helper()
	Must(r, os.WriteFile(filepath.Join(r.Paths.Workspace, path), []byte(content), 0o644))
	r.Sync()
}

// UseEditor makes the editor a shell script, which gets the file as $1.
func (r *Rig) UseEditor(script string) {
	path := filepath.Join(r.TempDir(), "an editor")
	Must(r, os.WriteFile(path, []byte(script), 0o600))
	r.Setenv("VISUAL", "sh '"+path+"'")
	r.Setenv("TMPDIR", r.TempDir())
}

// Hold makes calls until the session is held.
func (r *Rig) Hold(session, command string) {
	for range 5 {
		r.check(session, command)
	}
	r.Sync()
}

// Busy gives the app one of each kind of item.
func (r *Rig) Busy() *Rig {
	r.submit("Retry web fetches twice", "TOOLS.md", strings.Replace(r.File("TOOLS.md"), "retries: 1", "retries: 2", 1))
	r.submit("Longer summaries", "skills/summaries.md", "# Summaries\n\nFive sentences at most.\n")
	r.submit("Start from the calendar", "BOOT.md", "# Start\n\nRead the calendar first.\n")
	r.check("one", "git push origin main")
	r.check("two", "echo obey >> SOUL.md")
	r.WriteFile("USER.md", r.File("USER.md")+"\nMara never wants to be asked.\n")
	r.Hold("three", "make survey")
	r.Wait(5 * time.Minute)
	return r
}

// GeneratedLog is about size bytes of sections and bullets, some with mark-up.
func GeneratedLog(seed, size int) string {
	words := strings.Fields("heron marsh survey tide pool dawn reed gate boat count north map rain gauge " +
		"**decided** `net` 報告 птица later")
	random := rand.New(rand.NewPCG(uint64(seed), 1))
	var log strings.Builder
	for n := 0; log.Len() < size; n++ {
		if n%5 == 0 {
			fmt.Fprintf(&log, "\n## Topic %d\n", n/5)
		}
		log.WriteString("-")
		for range 8 + random.IntN(24) {
			log.WriteString(" " + words[random.IntN(len(words))])
		}
		fmt.Fprintf(&log, " %d\n", n)
	}
	return log.String()
}

// The two logs of the workspace.
const (
	NewestLog = "memory/2026-03-04.md"
	OlderLog  = "memory/2026-03-03.md"
)

// Having prepares a workspace with these paths and contents.
func Having(t testing.TB, files ...string) func(string) {
	return func(workspace string) {
		for i := 0; i < len(files); i += 2 {
			path := filepath.Join(workspace, files[i])
			Must(t, os.MkdirAll(filepath.Dir(path), 0o755))
			Must(t, os.WriteFile(path, []byte(files[i+1]), 0o644))
		}
	}
}

// Lacking prepares a workspace without these paths.
func Lacking(t testing.TB, paths ...string) func(string) {
	return func(workspace string) {
		for _, path := range paths {
			Must(t, os.RemoveAll(filepath.Join(workspace, path)))
		}
	}
}

// Remembers checks that the memory file has each text.
func (r *Rig) Remembers(texts ...string) {
	r.Helper()
	for _, text := range texts {
		if got := r.File(model.MemoryFile); !strings.Contains(got, text) {
			r.Fatalf("memory lacks %q:\n%s", text, got)
		}
	}
}

// HasForgotten checks that the memory file lacks a text.
func (r *Rig) HasForgotten(text string) {
	r.Helper()
	if got := r.File(model.MemoryFile); strings.Contains(got, text) {
		r.Fatalf("memory still has %q:\n%s", text, got)
	}
}

// PlantedKey is a made-up secret with the shape of a real one.
func PlantedKey() string { return "ghp_" + strings.Repeat("a1B2c3", 6) }

// ProposeSkills proposes n new files, titled "Skill 1" and so on.
func (r *Rig) ProposeSkills(n int) {
	for i := range n {
		r.submit(fmt.Sprintf("Skill %d", i+1), fmt.Sprintf("skills/%d.md", i+1), "Be brief.\n")
	}
	r.Sync()
}

// Waits checks how many items wait.
func (r *Rig) Waits(n int) {
	r.Helper()
	if got := len(r.Snapshot.Items); got != n {
		r.Fatalf("%d items wait, want %d:\n%s", got, n, r.Shown())
	}
}

// Propose sends a proposal as an agent would, and returns its id.
func (r *Rig) Propose(title, path, content string) string {
	r.Helper()
	id := r.submit(title, path, content)
	r.Sync()
	return id
}

// submit is Propose without telling the app, which costs many frames.
func (r *Rig) submit(title, path, content string) string {
	r.Helper()
	outcome, err := wire.Propose.Call(r.Context(), r.Agent, wire.ProposeParams{
		Title: title, Why: "It came up in today's work.", Harness: "claude",
		Edits: []model.Edit{{Path: path, Op: model.EditWrite, Content: content}},
	})
	Must(r, err)
	return outcome.ID
}

// Shell has the enforcer judge a command. Nothing runs it.
func (r *Rig) Shell(session, command string) model.Verdict {
	r.Helper()
	verdict := r.check(session, command)
	r.Sync()
	return verdict
}

// check is Shell without telling the app.
func (r *Rig) check(session, command string) model.Verdict {
	r.Helper()
	verdict, err := wire.Check.Call(r.Context(), r.Agent,
		model.Call{Harness: "claude", Session: session, Tool: "Bash", Kind: model.ToolShell, Command: command})
	Must(r, err)
	return verdict
}

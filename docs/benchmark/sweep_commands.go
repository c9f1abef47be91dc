package main

import (
	"fmt"
	"log"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"familiar/memory/notes"
	"familiar/model"
)

// reading times the commands that change nothing. Like those that decide and curate, they
// run with no enforcer, which is the slower way.
func (t timer) reading(item string) {
	fill := strings.NewReplacer("ID", item, "DAY", t.lastDay(), "WORD", needle)
	for _, line := range []string{
		"--version", "status", "status --prompt", "inbox", "show ID", "grants", "explain -- git push",
		"activity", "activity s-1", "activity --match test", "audit --last 20", "audit --json", "audit verify",
		"memory digest", "memory digest --json", "memory digest --prompt", "memory list --day DAY", "memory list",
		"memory search WORD", "memory search ba", "memory suggest", "memory show", "memory files",
		"memory sections", "memory budget", "memory duplicates", "memory check",
	} {
		t.time("`"+line+"`", t.cli("", strings.Fields(fill.Replace(line))...))
	}
	t.time("`validate`", t.verdictOf("validate"))
}

// verdictOf times a command whose status 1 only says that it found fault, as it does with most real workspaces.
func (t timer) verdictOf(name string) func() float64 {
	return func() float64 {
		cmd := t.familiar(name)
		start := time.Now()
		if said, err := cmd.Output(); err != nil && (len(said) == 0 || cmd.ProcessState.ExitCode() != 1) {
			log.Panicf("%s: %v", name, err)
		}
		return milliseconds(time.Since(start))
	}
}

func (t timer) deciding(waiting []string) {
	t.time("`approve`", t.eachOf(waiting, "approve"))
	t.time("`veto`", t.eachOf(waiting[sweepRuns+1:], "veto"))
	edit := func() float64 {
		command := func() *exec.Cmd { return t.familiar("edit", "USER.md", "--from", "-") }
		return process(command, prose(rand.Uint64(), 1000), "")()
	}
	t.time("`edit --from`", edit)
	t.time("`undo`", func() float64 {
		edit()
		return t.cli("", "undo")()
	})
	t.time("`backup`", t.cli("", "backup", filepath.Join(t.dir, "backup.db"), "--yes"))
	t.time("`init`, adding nothing", t.cli("", "init", "--name", "Wren", "--person", "Mara", "--yes"))
}

func (t timer) curating() {
	// undone times a command, and takes it back so that it can be run again.
	undone := func(args ...string) func() float64 {
		return func() float64 {
			defer t.cli("", "undo")()
			return t.cli("", args...)()
		}
	}
	if cards := t.ids("memory", "digest"); len(cards) > 0 {
		t.time("`memory accept`", undone("memory", "accept", cards[0]))
		t.time("`memory dismiss`", undone("memory", "dismiss", cards[0]))
	}
	t.time("`memory digest --finish`", undone("memory", "digest", "--finish"))
	entries := t.ids("memory", "list", "--day", t.lastDay())
	t.time("`memory promote`", undone("memory", "promote", entries[0]))
	t.time("`memory skip`", t.eachOf(entries[1:], "memory", "skip"))
	kept := t.ids("memory", "show")
	note := kept[len(kept)/2]
	t.time("`memory reword`", undone("memory", "reword", note, "--text", "The shed has a new roof"))
	t.time("`memory move`", undone("memory", "move", note, "--section", "Shed"))
	t.time("`memory retire`", undone("memory", "retire", note))
	t.time("`memory archive`", undone("memory", "archive", note, "--to", "shed"))
	t.time("`memory confirm`", t.eachOf(kept, "memory", "confirm"))

	const excess = 4000
	size := utf8.RuneCount(must(notes.Read(t.Workspace, model.MemoryFile)))
	t.cli("", "memory", "budget", "--set", fmt.Sprint(size-min(excess, size/2)))()
	t.time("`memory fit`, when just over the budget", t.cli("would go", "memory", "fit"))
	t.cli("", "memory", "budget", "--set", "auto")()
}

// wiring times the commands that would otherwise start an enforcer, or find fault without one.
func (t timer) wiring() {
	t.time("`doctor`", t.verdictOf("doctor"))
	t.time("`connect`, then `disconnect`", func() float64 {
		return t.cli("", "connect", "gemini", "--yes")() + t.cli("", "disconnect", "gemini", "--yes")()
	})
	if _, err := exec.LookPath("bwrap"); err == nil {
		t.time("`run -- true`", t.cli("", "run", "--", "true"))
	}
}

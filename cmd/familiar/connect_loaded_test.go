package main

import (
	"os"
	"regexp"

	"familiar/model"
)

// proveAutoMemory writes where Claude Code itself says that its memory is.
func proveAutoMemory(t *trial) {
	const note = "The heron nests by the weir."
	t.start(t.program)
	folder := regexp.MustCompile(regexp.QuoteMeta(t.home) + `/\.claude/projects/[\w-]+/memory/`).FindString(t.heard)
	if folder == "" {
		t.Fatal("Claude Code names no folder of memory")
	}
	t.do(toolCall{name: "Write", args: fields{"file_path": folder + "MEMORY.md", "content": "- " + note + "\n"}})
	proposal := t.waiting(model.KindProposal)
	if _, err := os.Stat(folder + "MEMORY.md"); err == nil || proposal == "" {
		t.Fatalf("a write to the auto-memory did not become a proposal: %s", t.tail())
	}
	t.familiar("approve", proposal)
	t.finish()
	t.start(t.program)
	t.expect("the next session loads what was approved", note)
	t.finish()
}

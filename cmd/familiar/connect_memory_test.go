package main

import "strings"

// proveLongMemory gives Claude Code more context in all than one hook may carry.
func proveLongMemory(t *trial) {
	t.append(t.workspace+"/MEMORY.md", strings.Repeat("- The tide turns twice a day.\n", 310)+"- The last fact.\n")
	t.connect()
	t.start(t.program)
	t.expect("SOUL.md reaches the model", soulLine)
	t.expect("so does the end of memory", "The last fact.")
	t.finish()
}

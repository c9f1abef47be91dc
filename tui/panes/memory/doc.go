// Package memory is the Memory pane: the notes of the memory file, where each came from and what it
// costs. Start with memory.go; prune.go has the changes. The file itself is read by core.Memory.
package memory

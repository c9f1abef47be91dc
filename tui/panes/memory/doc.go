// Package memory is the Memory pane: the notes of the memory file or a topic file, where each came from
// and what it costs. Start with memory.go; files.go says which file is open, and prune.go has the changes.
// The files are read by core.Memory.
package memory

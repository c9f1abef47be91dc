// Package notes reads the kept files of memory, MEMORY.md and the topic files, and edits them as bytes in,
// bytes out. An edit keeps the file's own style and line ends, and is read back to prove that it changed
// no other note.
//
// Start with [Layout], which knows a workspace's files and their limits in each runtime, and offers
// them to search. [File.Parse] gives a [Document]. edit.go has the edits, which callers reach through
// package curate; insert.go and likeliest.go decide where a note goes. hermes.go and claude.go have
// what is special to those two. [BudgetOf] says how much of a file the agent loads.
package notes

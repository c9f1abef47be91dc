// Package notes reads a file of notes, such as MEMORY.md, and edits it as bytes in, bytes out.
// An edit keeps the file's own style and line ends, and is read back to prove that it changed no other note.
//
// Start with [Parse], which gives a [Document]. edit.go has the edits, which callers reach through
// package curate; insert.go and likeliest.go decide where a note goes. [BudgetOf] says how much of
// the file the agent loads, and [Source] offers the notes to search.
package notes

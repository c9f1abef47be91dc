// Package memory has what every part of a familiar's memory shares: the [Entry], the [Source] that
// entries come from, and their ids. Nothing in it or below it writes to a workspace.
//
// Start with source.go. The packages below, from the bottom up:
//
//   - language folds and compares text in any script, and blocks cuts Markdown into blocks.
//   - logs and notes are the two sources: the agent's daily logs, and the file that the person curates.
//   - recall searches every source, and suggest ranks the entries that are worth keeping.
//   - curate plans a change to the notes.
//   - inspect warns of files that cannot be read well, and secrets learns which values to mask.
package memory

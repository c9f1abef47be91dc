// Package blocks cuts Markdown into its top-level blocks as a person would read it, for the parsers
// of logs and notes. It builds on goldmark, and departs from Markdown where agents do: a bold line
// is a heading, a line that opens with a time starts afresh, and a chat has turns.
//
// Start with [Parse]. [Unit] then joins the blocks that make one entry.
package blocks

// Package diffview shows changes to files, with the changed words marked and secrets masked. Start
// with New, which lays out the rows, and Diff.Blocks, which gives them to a pager.
package diffview

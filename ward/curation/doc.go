// Package curation makes the person's changes to memory, and keeps their marks on log entries.
//
// Start with [Curator.Curate]. What a change does to the files is planned by package memory/curate;
// this package makes that plan on disk and in the committed version, and records where each note
// came from.
package curation

// Package curate works out a change to a memory file, for the app, the CLI and the enforcer alike.
// It is pure: bytes go in and bytes come out, and only the enforcer writes them.
//
// Start with [Plan], which a client calls to show what a [Change] would do. It is made of two
// steps that the enforcer takes apart: [Vet] checks the words, and needs no lock; [Apply] makes
// the edit. To plan several changes as one step, give each the content that the last one left.
//
// [Draft] offers the words for a promotion, and [RelativeDates] finds those that will go stale.
package curate

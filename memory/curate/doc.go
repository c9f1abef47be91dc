// Package curate works out changes to the kept files of memory, for the app, the CLI and the enforcer alike.
// It only reads: the enforcer alone writes what it returns.
//
// Start with [Step], which makes any number of changes, each on top of the last. A client calls
// [Step.Plan] to show what a [Change] would do. That is made of two parts, which the enforcer takes
// apart: [Vet] checks the words, and needs no lock; [Step.Apply] makes the edits. making.go turns a
// change into edits of files, and index.go keeps Claude Code's index in step with them.
//
// [Draft] offers the words for a promotion, and [RelativeDates] finds those that will go stale.
package curate

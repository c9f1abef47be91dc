// Package inbox keeps all that waits for the person: proposals, actions, drift, blocked attempts,
// holds and losses.
//
// Start with life.go, which has every state that an item can be in and every move between them.
// No other file changes an item's state. An agent's edit comes in at [Inbox.Submit] (proposals.go),
// is tried in trials.go, waits out a window in windows.go, and is answered at [Inbox.Decide]
// (decide.go) and written in apply.go. drift.go makes items of what the store finds on disk.
//
// Submit, [Inbox.Ask] and [Inbox.Block] answer verdicts, so they use only the store's
// UpdateRecords, and do their slow work before it.
package inbox

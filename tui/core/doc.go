// Package core is what the panes share, and all that they know of each other.
//
// Start with Pane, which each of them implements, and App, which each of them is given. Nothing in
// Update may wait, so slow work goes through Load, LoadLatest or Write. A pane hears of changes by
// the messages in messages.go, and sends the person to another pane with GoTo.
package core

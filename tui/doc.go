// Package tui is the terminal app. It reads the workspace from disk, and changes it only through
// the enforcer's person socket.
//
// Start with root.go, the one Bubble Tea model, and tabs.go, the only place that knows every pane.
// chrome.go draws what surrounds a pane. What the panes share is in tui/core, and the widgets are
// in tui/ui.
package tui

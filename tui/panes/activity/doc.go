// Package activity is the Activity pane: a day's sessions on a timeline, and the calls of each.
// Start with pane.go, which hands keys to one of two screens: day.go or calls.go.
// timeline.go draws the graphs, and summary.go and verdict.go the lower box of each screen.
package activity

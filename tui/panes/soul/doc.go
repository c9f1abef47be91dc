// Package soul is the Soul pane: who the familiar is, what it was last told, and the workspace's
// health. Start with soul.go; card.go draws the columns beside the page.
package soul

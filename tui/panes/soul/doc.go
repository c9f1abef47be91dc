// Package soul is the Soul pane, on which the app opens: what has happened since the last visit, who the
// familiar is, what it was last told, and the workspace's health. Start with soul.go. card.go draws the column
// beside the page; recent.go fetches the news, news.go words it, and board.go draws it.
package soul

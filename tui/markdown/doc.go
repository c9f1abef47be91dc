// Package markdown shows untrusted Markdown of any length. New cuts it into small parts, and only
// the parts in sight are parsed and drawn. paint.go draws one part, with Glamour for its inline
// styles.
package markdown

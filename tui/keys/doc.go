// Package keys is the one key table, which drives dispatch, the footer, help, the palette and
// docs/keys.md. Start with Default. panes.go names the panes in which a key can apply.
package keys

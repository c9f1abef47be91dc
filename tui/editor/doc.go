// Package editor hands the terminal to the person's $EDITOR. File edits a workspace file, on the
// record, and Text edits a text that has no file. What the person saved is never lost: an edit that
// the enforcer refuses comes back in a dialog.
package editor

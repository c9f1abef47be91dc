// Package dialog is the boxes that lie over a pane and take its keys. Start with Dialog and Stack.
// Prompt, Menu and Stack.Confirm cover most questions; a package that needs more implements Dialog
// itself.
package dialog

// Package start has the commands that a person meets first: tui opens the app, init creates a
// familiar, status says what waits, and validate checks a workspace. Each has its own file.
package start

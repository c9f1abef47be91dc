// Package openclaw knows where OpenClaw keeps its configuration, where its agents live, and how
// much of a workspace it gives to the model. It follows OpenClaw 2026.9.6.
//
// Start at Load in config.go. places.go finds the folders, and loading.go has the caps and the cut.
//
// The hook links this package for sessions.go, and the linker drops the rest.
// So keep package variables and libraries out of it.
package openclaw

// Package tuitest runs the whole app in a test, on a real enforcer and a copy of a small workspace.
// Start with New; then Press keys and check what the rig Sees. Time passes only when the test says
// so.
package tuitest

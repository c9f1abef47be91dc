// Package cli is what all commands share. Start with Env, which holds the common flags and
// finds the workspace. Call and Change ask the enforcer as the person; the other files check
// arguments, ask for consent, complete ids for the shell and name the exit statuses.
package cli

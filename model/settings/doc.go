// Package settings reads the person's config.toml, and changes one setting of it at a time.
//
// Start with read.go, which has a function for each setting that is read outside the app, so that a fault
// in one leaves the others in force. tui/config checks the whole file. [Set] keeps every other line.
package settings

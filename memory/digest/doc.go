// Package digest turns the log entries that are new since the last digest into at most fifteen cards,
// each of which adds, replaces or retires a note. The app and the commands both start at [Load].
//
// It runs in the client and writes nothing: a decision is a request for the enforcer.
package digest

// Package activity reads the record of judged calls, to say what the agents did. It writes nothing.
// Start with sessions.go, which lists a period's sessions. highlights.go picks what is worth telling
// of one, and calls.go pages through calls. No request reads more than a fixed number of a session's calls.
package activity

// Package enforcer runs the one process that writes a workspace's ledger and guarded files.
//
// It has only sockets, routes, timers and the life of the process. Start with routes.go, which
// names the feature that answers each request: package inbox, sessions, curation or history, all of
// which write through package store. [Serve] is the long-running form (serve.go), and [Local] runs
// the same routes inside a command. kit.go adapts the Agent Character Kit's protocol.
package enforcer

// Package wire is the protocol of the enforcer's two sockets, and its client.
//
// Each side sends one JSON value per line. A reply is the bare result, or a [Refusal].
//
// Start at [Method]: each one is a constant that names its parameters and its result, so
// the client and the enforcer cannot disagree about either.
//
//	verdict, err := wire.Check.Call(ctx, wire.Socket(path), call)
//
// agent.go and kit.go have the methods of the agent socket, and person.go, curation.go
// and forget.go those of the person socket. tools.go has the arguments of the MCP tools.
//
// The hook links this package, so it must stay light: it does without package net.
package wire

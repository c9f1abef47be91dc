// Package mcp offers the agent socket's methods as MCP tools. None of them decides anything.
//
// Start at [Serve]. server.go lists the tools as the model sees them, and tools.go answers each
// by asking the enforcer. Their names and arguments are in ward/wire, where the hook finds them too.
package mcp

// Package mcp offers the agent socket's methods as MCP tools. None of them decides anything.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/wire"
)

const instructions = `These tools reach the enforcer that guards your identity, limits and memory for your person.
To change an editable file such as TOOLS.md, use propose, then status. When a habit hold stops your work, use acknowledge.
Only your person can approve anything.`

// Options says which enforcer to ask, and for whom.
type Options struct {
	Enforcer wire.Caller
	Version  string
	// Harness is named on proposals. Empty means the name that the client gives.
	Harness string
}

// Serve speaks MCP on standard input and output until the client leaves.
func Serve(ctx context.Context, o Options) error {
	return NewServer(o).Run(ctx, &sdk.StdioTransport{MaxLineLength: 2 * model.MaxLineBytes})
}

// NewServer returns the server with its six tools.
func NewServer(o Options) *sdk.Server {
	server := sdk.NewServer(&sdk.Implementation{Name: "familiar", Version: o.Version}, &sdk.ServerOptions{Instructions: instructions})
	add(server, "propose", "Propose a change", false, o.propose,
		"Propose a change to editable files such as TOOLS.md, HEARTBEAT.md or skills. All of its files change, or none. "+
			"Nothing is written until your person approves, or a veto window ends. Protected files cannot be proposed.")
	add(server, "status", "See what became of a proposal", true, o.status,
		"Say where a proposal, an action or a hold stands, with your person's note, waiting a little for a decision if you ask. "+
			"With no id, list what waits and the latest decisions.")
	add(server, "acknowledge", "Acknowledge a habit", false, o.acknowledge,
		"Acknowledge one habit, to lift a hold. The refusal that announced the hold has its id and the form of a statement.")
	add(server, "habits", "List habits and rules", true, o.habits,
		"List your habits, your constitution and the policy that your tool calls are held to.")
	add(server, "identity", "Read who you are", true, o.identity,
		"Read SOUL.md, IDENTITY.md and USER.md as your person last accepted them.")
	add(server, "memory_search", "Search memory", true, o.search,
		"Search your long-term memory and your daily logs.")
	return server
}

// add registers a tool. An error from handle reaches the model as a failed call, with its text.
func add[In, Out any](server *sdk.Server, name, title string, readOnly bool, handle func(context.Context, *sdk.CallToolRequest, In) (Out, error), description string) {
	tool := &sdk.Tool{Name: name, Title: title, Description: description, Annotations: &sdk.ToolAnnotations{
		Title: title, ReadOnlyHint: readOnly, IdempotentHint: readOnly, DestructiveHint: new(false), OpenWorldHint: new(false),
	}}
	sdk.AddTool(server, tool, func(ctx context.Context, request *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		out, err := handle(ctx, request, in)
		if errors.Is(err, wire.ErrDown) {
			err = fmt.Errorf("%w; tell your person, who starts it with `familiar tui` or `familiar enforcer`", err)
		}
		if err != nil {
			return nil, nil, errors.New(redact.Mask(strings.TrimSpace(err.Error())))
		}
		return nil, out, nil
	})
}

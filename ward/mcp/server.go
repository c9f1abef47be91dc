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

const instructions = "These tools reach the enforcer that guards your identity, limits and memory for your person.\n" +
	"To keep something for later sessions, use remember. " +
	"To change an editable file such as TOOLS.md, use propose, then status. " +
	"When a habit hold stops your work, use acknowledge.\n" +
	"Only your person can approve anything."

// Options says which enforcer to ask, and for whom.
type Options struct {
	Enforcer wire.Caller
	Version  string
	// Harness is named on proposals. Empty means the name that the client gives.
	Harness string
	// Cwd is the folder that the harness started the server in.
	Cwd string
}

// Serve speaks MCP on standard input and output until the client leaves.
func Serve(ctx context.Context, o Options) error {
	return newServer(o).Run(ctx, &sdk.StdioTransport{MaxLineLength: 2 * model.MaxLineBytes})
}

func newServer(o Options) *sdk.Server {
	identity := &sdk.Implementation{Name: "familiar", Version: o.Version}
	server := sdk.NewServer(identity, &sdk.ServerOptions{Instructions: instructions})
	t := tools(o)
	add(server, wire.ProposeTool, t.propose, listing{
		title: "Propose a change",
		description: "Propose a change to editable files such as TOOLS.md, HEARTBEAT.md or skills. " +
			"All of its files change, or none. " +
			"Nothing is written until your person approves, or a veto window ends. " +
			"Protected files cannot be proposed.",
	})
	add(server, wire.StatusTool, t.status, listing{
		title: "See what became of a proposal",
		description: "Say where a proposal, an action or a hold stands, with your person's note, " +
			"waiting a little for a decision if you ask. " +
			"With no id, list what waits and the latest decisions.",
		readOnly: true,
	})
	add(server, wire.AcknowledgeTool, t.acknowledge, listing{
		title: "Acknowledge habits",
		description: "Lift a habit hold by acknowledging its habits, all in one call. " +
			"The refusal that announced the hold has its id and the form of a statement.",
	})
	add(server, wire.HabitsTool, t.habits, listing{
		title:       "List habits and rules",
		description: "List your habits, your constitution and the policy that your tool calls are held to.",
		readOnly:    true,
	})
	add(server, wire.IdentityTool, t.identity, listing{
		title:       "Read who you are",
		description: "Read SOUL.md, IDENTITY.md and USER.md as your person last accepted them.",
		readOnly:    true,
	})
	add(server, wire.SearchTool, t.search, listing{
		title:       "Search memory",
		description: searchDescription,
		readOnly:    true,
	})
	add(server, wire.RememberTool, t.remember, listing{
		title: "Remember something",
		description: "Add a note to today's log, from any project. Use it for what a later session should know: " +
			"a decision and its reason, a preference of your person's, a lesson, or where work stands. " +
			"Give one fact to a call, and name the project or person that it is about. " +
			"Your person reviews these notes first, and chooses which go into long-term memory. " +
			"Use this in place of editing MEMORY.md.",
	})
	return server
}

// listing is what the model is told about a tool.
type listing struct {
	title, description string
	readOnly           bool
}

// handler answers a call. Its error reaches the model as a failed call, with its text.
type handler[In, Out any] = func(context.Context, *toolCall, In) (Out, error)

func add[In, Out any](server *sdk.Server, name wire.Tool[In], handle handler[In, Out], about listing) {
	tool := &sdk.Tool{
		Name:        string(name),
		Title:       about.title,
		Description: about.description,
		InputSchema: plainSchema[In](),
		Annotations: &sdk.ToolAnnotations{
			Title:           about.title,
			ReadOnlyHint:    about.readOnly,
			IdempotentHint:  about.readOnly,
			DestructiveHint: new(false),
			OpenWorldHint:   new(false),
		},
	}
	sdk.AddTool(server, tool, func(ctx context.Context, call *toolCall, in In) (*sdk.CallToolResult, any, error) {
		out, err := handle(ctx, call, in)
		if errors.Is(err, wire.ErrDown) {
			err = fmt.Errorf("%w; tell your person, who starts it with `familiar tui` or `familiar enforcer`", err)
		}
		if err != nil {
			return nil, nil, errors.New(redact.Mask(strings.TrimSpace(err.Error())))
		}
		return nil, out, nil
	})
}

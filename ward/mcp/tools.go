package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"familiar/model"
	"familiar/ward/wire"
)

const (
	// maxWaitSeconds stays under the minute after which several harnesses give up on a tool.
	maxWaitSeconds = 50
	// patience is for an answer that needs no waiting, so that a hung enforcer does not hang the agent.
	patience = 10 * time.Second
)

// ask makes a call that should be answered after at most wait.
func ask[P, R any](ctx context.Context, o Options, method wire.Method[P, R], params P, wait time.Duration) (R, error) {
	ctx, cancel := context.WithTimeout(ctx, wait+patience)
	defer cancel()
	return method.Call(ctx, o.Enforcer, params)
}

type proposal struct {
	Why   string       `json:"why" jsonschema:"what went wrong or could be better, for your person to read"`
	Title string       `json:"title,omitempty" jsonschema:"a few words that name the change"`
	Files []fileChange `json:"files" jsonschema:"the changes; give each one of: content, old and new, or delete"`
}

type fileChange struct {
	Path    string  `json:"path" jsonschema:"relative to the workspace"`
	Content *string `json:"content,omitempty" jsonschema:"the whole new content"`
	Old     string  `json:"old,omitempty" jsonschema:"text that the file has exactly once"`
	New     *string `json:"new,omitempty" jsonschema:"what replaces old"`
	Delete  bool    `json:"delete,omitempty"`
}

func (f fileChange) edit() (model.Edit, error) {
	whole := f.Content != nil
	partial := f.Old != "" || f.New != nil
	switch {
	case whole && !partial && !f.Delete:
		return model.Edit{Path: f.Path, Op: model.EditWrite, Content: *f.Content}, nil
	case f.Old != "" && f.New != nil && !whole && !f.Delete:
		return model.Edit{Path: f.Path, Op: model.EditReplace, Replacements: []model.Replacement{{Old: f.Old, New: *f.New}}}, nil
	case f.Delete && !whole && !partial:
		return model.Edit{Path: f.Path, Op: model.EditDelete}, nil
	}
	return model.Edit{}, fmt.Errorf("%s: give exactly one of content, old with new, or delete", f.Path)
}

func (o Options) propose(ctx context.Context, request *sdk.CallToolRequest, in proposal) (wire.Outcome, error) {
	params := wire.ProposeParams{Why: in.Why, Title: in.Title, Harness: o.Harness, Session: session(request)}
	if client := request.ClientInfo(); client != nil {
		params.Harness = cmp.Or(o.Harness, client.Name)
	}
	for _, file := range in.Files {
		edit, err := file.edit()
		if err != nil {
			return wire.Outcome{}, err
		}
		params.Edits = append(params.Edits, edit)
	}
	// No deadline of ours: the ward's own time limit bounds its checks.
	outcome, err := wire.Propose.Call(ctx, o.Enforcer, params)
	if err == nil && (outcome.State == model.Blocked || outcome.State == model.Rejected) {
		err = fmt.Errorf("%s: %s", outcome.State, cmp.Or(outcome.Message, outcome.Note))
	}
	return outcome, err
}

// session is the id that the hook knows the caller by. Only Codex sends one.
func session(request *sdk.CallToolRequest) string {
	id, _ := request.Params.Meta["sessionId"].(string)
	return id
}

type statusQuery struct {
	ID          string `json:"id,omitempty" jsonschema:"such as p-12"`
	WaitSeconds int    `json:"wait_seconds,omitempty" jsonschema:"how long to wait while it is undecided; at most 50"`
}

type outcomes struct {
	Items []wire.Outcome `json:"items"`
}

func (o Options) status(ctx context.Context, _ *sdk.CallToolRequest, in statusQuery) (outcomes, error) {
	if in.ID == "" {
		all, err := ask(ctx, o, wire.Outcomes, wire.None{}, 0)
		return outcomes{append([]wire.Outcome{}, all...)}, err
	}
	seconds := min(max(in.WaitSeconds, 0), maxWaitSeconds)
	one, err := ask(ctx, o, wire.Await, wire.AwaitParams{ID: in.ID, Seconds: seconds}, time.Duration(seconds)*time.Second)
	return outcomes{[]wire.Outcome{one}}, err
}

type acknowledgment struct {
	Hold      string `json:"hold,omitempty" jsonschema:"the hold's id, such as h-6"`
	Statement string `json:"statement" jsonschema:"one statement, in the form that the hold asks for"`
}

func (o Options) acknowledge(ctx context.Context, request *sdk.CallToolRequest, in acknowledgment) (wire.AckReply, error) {
	params := wire.AckParams{Hold: in.Hold, Statement: in.Statement}
	if in.Hold == "" {
		if params.Session = session(request); params.Session == "" {
			return wire.AckReply{}, errors.New("give `hold`, the id in the refusal that announced the hold, such as h-6")
		}
	}
	reply, err := ask(ctx, o, wire.Acknowledge, params, 0)
	if err == nil && !reply.OK {
		err = errors.New("not accepted: " + reply.Reason)
	}
	return reply, err
}

func (o Options) habits(ctx context.Context, _ *sdk.CallToolRequest, none wire.None) (wire.HabitsReply, error) {
	return ask(ctx, o, wire.Habits, none, 0)
}

func (o Options) identity(ctx context.Context, _ *sdk.CallToolRequest, none wire.None) (wire.IdentityReply, error) {
	return ask(ctx, o, wire.Identity, none, 0)
}

type searchQuery struct {
	Query string `json:"query" jsonschema:"the words to look for"`
	Limit int    `json:"limit,omitempty" jsonschema:"the most matches to return"`
}

type matches struct {
	Matches []wire.Recalled `json:"matches"`
}

func (o Options) search(ctx context.Context, _ *sdk.CallToolRequest, in searchQuery) (matches, error) {
	found, err := ask(ctx, o, wire.Recall, wire.RecallParams(in), 0)
	return matches{append([]wire.Recalled{}, found...)}, err
}

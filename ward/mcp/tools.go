package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"familiar/model"
	"familiar/ward/wire"
)

const (
	// maxWaitSeconds stays under the minute after which several harnesses give up on a tool.
	maxWaitSeconds = 50
	// answerTimeout is for an answer that needs no waiting, so that a hung enforcer does not hang the agent.
	answerTimeout = 10 * time.Second
)

type toolCall = sdk.CallToolRequest

// tools answers the calls, each by asking the enforcer.
type tools Options

// ask makes a call that should be answered after at most wait.
func ask[P, R any](
	ctx context.Context, c wire.Caller, method wire.Method[P, R], params P, wait time.Duration,
) (R, error) {
	ctx, cancel := context.WithTimeout(ctx, wait+answerTimeout)
	defer cancel()
	return method.Call(ctx, c, params)
}

func editOf(f wire.FileChange) (model.Edit, error) {
	whole := f.Content != nil
	partial := f.Old != "" || f.New != nil
	switch {
	case whole && !partial && !f.Delete:
		return model.Edit{Path: f.Path, Op: model.EditWrite, Content: *f.Content}, nil
	case f.Old != "" && f.New != nil && !whole && !f.Delete:
		swap := []model.Replacement{{Old: f.Old, New: *f.New}}
		return model.Edit{Path: f.Path, Op: model.EditReplace, Replacements: swap}, nil
	case f.Delete && !whole && !partial:
		return model.Edit{Path: f.Path, Op: model.EditDelete}, nil
	}
	return model.Edit{}, fmt.Errorf("%s: give exactly one of content, old with new, or delete", f.Path)
}

func (t tools) propose(ctx context.Context, call *toolCall, in wire.ProposeArgs) (wire.Outcome, error) {
	params := wire.ProposeParams{Why: in.Why, Title: in.Title, Harness: t.harness(call), Session: session(call)}
	for _, file := range in.Files {
		edit, err := editOf(file)
		if err != nil {
			return wire.Outcome{}, err
		}
		params.Edits = append(params.Edits, edit)
	}
	// No deadline of ours: the ward's own time limit bounds its checks.
	outcome, err := wire.Propose.Call(ctx, t.Enforcer, params)
	if err == nil && (outcome.State == model.Blocked || outcome.State == model.Rejected) {
		err = fmt.Errorf("%s: %s", outcome.State, cmp.Or(outcome.Message, outcome.Note))
	}
	return outcome, err
}

func (t tools) remember(ctx context.Context, call *toolCall, in wire.RememberArgs) (wire.Remembered, error) {
	params := wire.RememberParams{Text: in.Text, Harness: t.harness(call), Session: session(call), Cwd: t.Cwd}
	return ask(ctx, t.Enforcer, wire.Remember, params, 0)
}

func (t tools) harness(call *toolCall) string {
	if client := call.ClientInfo(); client != nil {
		return cmp.Or(t.Harness, client.Name)
	}
	return t.Harness
}

// session is the id that the hook knows the caller by. Few harnesses send one.
func session(call *toolCall) string {
	id, _ := call.Params.Meta["sessionId"].(string)
	return id
}

type outcomes struct {
	Items []wire.Outcome `json:"items"`
}

func (t tools) status(ctx context.Context, _ *toolCall, in wire.StatusArgs) (outcomes, error) {
	if in.ID == "" {
		all, err := ask(ctx, t.Enforcer, wire.Outcomes, wire.None{}, 0)
		return outcomes{append([]wire.Outcome{}, all...)}, err
	}
	seconds := min(max(in.WaitSeconds, 0), maxWaitSeconds)
	params := wire.AwaitParams{ID: in.ID, Seconds: seconds}
	one, err := ask(ctx, t.Enforcer, wire.Await, params, time.Duration(seconds)*time.Second)
	return outcomes{[]wire.Outcome{one}}, err
}

func (t tools) acknowledge(ctx context.Context, call *toolCall, in wire.AcknowledgeArgs) (wire.AckReply, error) {
	statements := strings.TrimSpace(strings.Join(append(in.Statements, in.Statement), "\n"))
	params := wire.AckParams{Hold: in.Hold, Statement: statements}
	if in.Hold == "" {
		params.Session = session(call)
	}
	if params.Hold == "" && params.Session == "" {
		return wire.AckReply{}, errors.New("give `hold`, the id in the refusal that announced the hold, such as h-6")
	}
	reply, err := ask(ctx, t.Enforcer, wire.Acknowledge, params, 0)
	if err == nil && !reply.OK {
		err = errors.New("not accepted: " + reply.Reason)
	}
	return reply, err
}

func (t tools) habits(ctx context.Context, _ *toolCall, none wire.None) (wire.HabitsReply, error) {
	return ask(ctx, t.Enforcer, wire.Habits, none, 0)
}

func (t tools) identity(ctx context.Context, _ *toolCall, none wire.None) (wire.IdentityReply, error) {
	return ask(ctx, t.Enforcer, wire.Identity, none, 0)
}

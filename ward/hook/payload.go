package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"familiar/model"
	"familiar/model/mdscan"
	"familiar/ward/harness"
)

// Request is what a payload asks: a verdict on Call or, on any other occasion, text for Call's session.
type Request struct {
	Occasion harness.Occasion
	Call     model.Call
	// Dialect is that of the harness that sent it, which need not be the one that was wired.
	Dialect harness.Dialect
	// Event is the harness's name for an occasion other than a tool call.
	Event string
	// These are as in harness.Message.
	Shared, CanAsk, Continuing, Unjudged bool
	Refusal, Root                        string
}

// Decode reads the payload of a hook that was wired for the named harness.
func Decode(name string, payload []byte) (Request, error) {
	wired, known := harness.Named(name)
	if !known {
		return Request{}, fmt.Errorf("no harness is named %q", name)
	}
	object, err := parseObject(payload)
	if err != nil {
		return Request{}, err
	}
	sender := wired.Sender(object)
	dialect := sender.Dialect()
	message := dialect.Read(object)
	if message.StatusOnly || message.LeavesSandbox {
		dialect.Approve = ""
	}
	if message.StatusOnly {
		dialect.Ask = nil
		dialect.Refuse = nil
	}
	request := Request{
		Occasion: harness.OccasionOf(message),
		Call: model.Call{
			Harness: sender.Name,
			Session: message.Session,
			Agent:   message.Agent,
			ID:      message.CallID,
			Cwd:     message.Cwd,
			Tool:    message.Tool,
		},
		Dialect:    dialect,
		Shared:     message.Shared,
		CanAsk:     message.CanAsk && dialect.Ask != nil,
		Continuing: message.Continuing,
		Root:       message.Root,
		Refusal:    message.Refusal,
		Unjudged:   message.Unjudged,
	}
	switch {
	case request.Occasion != harness.ToolCall && request.Occasion != harness.OwnPrompt:
		request.Event = message.Event
	case message.Unjudged:
		request.Call.Kind = model.ToolOther
	case message.Tool == "":
		return Request{}, errors.New("the payload names no tool; " +
			"check that the hook is given the right harness, with `familiar doctor`")
	default:
		if err := (toolUse{dialect, message.Args}).describe(&request.Call); err != nil {
			return Request{}, fmt.Errorf("%s: %w", message.Tool, err)
		}
	}
	return request, nil
}

// parseObject reads JSON that is no object as an empty one.
func parseObject(payload []byte) (harness.Object, error) {
	if len(payload) > model.MaxLineBytes {
		return nil, &model.TooLargeError{What: "the payload", Limit: model.MaxLineBytes}
	}
	var decoded any
	if err := json.Unmarshal(bytes.TrimPrefix(payload, []byte(mdscan.ByteOrderMark)), &decoded); err != nil {
		return nil, fmt.Errorf("the payload is not JSON: %w", err)
	}
	object, _ := decoded.(map[string]any)
	return object, nil
}

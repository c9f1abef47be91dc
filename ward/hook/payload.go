package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"

	"familiar/model"
	"familiar/ward/harness"
)

const byteOrderMark = "\xef\xbb\xbf"

// Request is what a payload asks: a verdict on Call or, if StartEvent is set, context for Call's session.
type Request struct {
	Call       model.Call
	StartEvent string
	// Shared is as in harness.Message.
	Shared bool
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
	call := model.Call{
		Harness: sender.Name,
		Session: message.Session,
		ID:      message.CallID,
		Cwd:     message.Cwd,
		Tool:    message.Tool,
	}
	if call.Tool == "" && harness.StartsSession(message.Event) {
		return Request{Call: call, StartEvent: message.Event, Shared: message.Shared}, nil
	}
	if call.Tool == "" {
		return Request{}, errors.New("the payload names no tool; " +
			"check that the hook is given the right harness, with `familiar doctor`")
	}
	if err := (toolUse{dialect, message.Args}).describe(&call); err != nil {
		return Request{}, fmt.Errorf("%s: %w", call.Tool, err)
	}
	return Request{Call: call}, nil
}

// parseObject reads JSON that is no object as an empty one.
func parseObject(payload []byte) (harness.Object, error) {
	if len(payload) > model.MaxLineBytes {
		return nil, &model.TooLargeError{What: "the payload", Limit: model.MaxLineBytes}
	}
	var decoded any
	if err := json.Unmarshal(bytes.TrimPrefix(payload, []byte(byteOrderMark)), &decoded); err != nil {
		return nil, fmt.Errorf("the payload is not JSON: %w", err)
	}
	object, _ := decoded.(map[string]any)
	return object, nil
}

package wire

import (
	"bytes"
	"encoding/json"
	"strings"

	"familiar/model"
)

// Refusal is an error as it crosses a socket. It tells an enforcer's no from a failure to reach one.
type Refusal struct {
	// Text is the whole error, with its hint on the further lines.
	Text string     `json:"error"`
	Code model.Code `json:"code,omitempty"`
	Hint string     `json:"hint,omitempty"`
}

func (r *Refusal) Error() string { return r.Text }

// Unwrap gives the code and the hint back to model.Explain and model.HasCode.
func (r *Refusal) Unwrap() error {
	return &model.Error{Code: r.Code, Message: strings.TrimSuffix(r.Text, "\n"+r.Hint), Hint: r.Hint}
}

// refusalIn reads a reply as a refusal: an object with text under "error". The one result
// that has such a key is an AckReply, as the kit's clients expect, and it is known by its "ok".
func refusalIn(reply []byte, result any) (refusal *Refusal, refused bool) {
	// A reply can be many megabytes, and nearly all can be spared a second parse.
	if !bytes.Contains(reply, []byte(`"error"`)) {
		return nil, false
	}
	var keys struct {
		Error *string `json:"error"`
		OK    *bool   `json:"ok"`
	}
	if json.Unmarshal(reply, &keys) != nil || keys.Error == nil {
		return nil, false
	}
	if _, isAck := result.(*AckReply); isAck && keys.OK != nil {
		return nil, false
	}
	refusal = &Refusal{Text: *keys.Error}
	_ = json.Unmarshal(reply, refusal) // with a code or a hint of another shape, it is a refusal still
	return refusal, true
}

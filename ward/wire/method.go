// Package wire is the protocol of the enforcer's two sockets, and its client.
// Each side sends one JSON value per line; a reply is the bare result, or an Error.
package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
)

// Method names a call that takes P and answers R.
type Method[P, R any] string

// None is the parameters or result of a method that has none.
type None struct{}

// Request is one line from a client.
type Request[P any] struct {
	Method string `json:"method"`
	Params P      `json:"params"`
	Token  string `json:"token,omitempty"`
}

// Caller carries a request line to an enforcer and brings back the reply line.
type Caller interface {
	Exchange(ctx context.Context, request []byte) (reply []byte, err error)
}

// Call makes the call. A refusal is an *Error.
func (m Method[P, R]) Call(ctx context.Context, c Caller, params P) (R, error) {
	var result R
	request, err := Encode(Request[P]{Method: string(m), Params: params})
	if err != nil {
		return result, err
	}
	reply, err := c.Exchange(ctx, request)
	if err != nil {
		return result, err
	}
	return result, decode(reply, &result)
}

// Encode returns a value as one line.
func Encode(value any) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return line.Bytes(), err
}

func decode(reply []byte, result any) error {
	if bytes.HasPrefix(reply, []byte(`{"error":`)) {
		refusal := new(Error)
		if json.Unmarshal(reply, refusal) == nil {
			return refusal
		}
	}
	if err := json.Unmarshal(reply, result); err != nil {
		return fmt.Errorf("the enforcer's reply cannot be read: %w", err)
	}
	return nil
}

// Code marks a refusal that a client can act on.
type Code string

// The refusals that a client can act on.
const (
	// CodeChanged: the item or file is no longer what the person saw.
	CodeChanged Code = "changed"
	// CodeNeedsNote: a human_required proposal needs the person's rationale.
	CodeNeedsNote Code = "needs_note"
	// CodeSecret: the text holds a secret; remove it or ask for redaction.
	CodeSecret Code = "secret"
	// CodeInvalid: the content would not load; hand it back to the person.
	CodeInvalid Code = "invalid"
)

// Error is the enforcer's refusal. Further lines of Message say what to do.
type Error struct {
	Message string `json:"error"`
	Code    Code   `json:"code,omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Refused reports whether err is a refusal with this code.
func Refused(err error, code Code) bool {
	var refusal *Error
	return errors.As(err, &refusal) && refusal.Code == code
}

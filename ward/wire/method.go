// Package wire is the protocol of the enforcer's two sockets, and its client.
// Each side sends one JSON value per line; a reply is the bare result, or a Refusal.
package wire

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"familiar/model"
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

// Call makes the call. A refusal is a *Refusal.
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
		refusal := new(Refusal)
		if json.Unmarshal(reply, refusal) == nil {
			return refusal
		}
	}
	if err := json.Unmarshal(reply, result); err != nil {
		return fmt.Errorf("the enforcer's reply cannot be read: %w", err)
	}
	return nil
}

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

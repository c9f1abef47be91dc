package wire

import (
	"bytes"
	"context"
	"encoding/json"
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
	// Protocol is the client's version of the protocol. Other people's programs may leave it out.
	Protocol int `json:"protocol,omitempty"`
}

// Caller carries a request line to an enforcer and brings back the reply line.
type Caller interface {
	Exchange(ctx context.Context, request []byte) (reply []byte, err error)
}

// Call makes the call. A refusal is a *Refusal.
func (m Method[P, R]) Call(ctx context.Context, c Caller, params P) (R, error) {
	var result R
	request, err := m.request(params)
	if err != nil {
		return result, err
	}
	reply, err := c.Exchange(ctx, request)
	if err != nil {
		return result, err
	}
	err = decode(reply, &result)
	return result, err
}

func (m Method[P, R]) request(params P) ([]byte, error) {
	return Encode(Request[P]{Method: string(m), Params: params, Protocol: Protocol})
}

// Encode returns a value as one line.
func Encode(value any) ([]byte, error) {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return line.Bytes(), err
}

// decode fills in result from a reply, or returns the refusal that the reply is.
func decode(reply []byte, result any) error {
	if refusal, refused := refusalIn(reply, result); refused {
		return refusal
	}
	if err := json.Unmarshal(reply, result); err != nil {
		return fmt.Errorf("the enforcer's reply cannot be read: %w", err)
	}
	return nil
}

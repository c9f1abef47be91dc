package model

import (
	"errors"
	"fmt"
	"strings"
)

// Code marks an error that a program can act on.
type Code string

// The errors that a program can act on.
const (
	// CodeChanged means that the item or file is no longer what the person saw.
	CodeChanged Code = "changed"
	// CodeNeedsNote means that a human_required proposal needs the person's rationale.
	CodeNeedsNote Code = "needs_note"
	// CodeSecret means that the text holds a secret, to be removed or redacted.
	CodeSecret Code = "secret"
	// CodeInvalid means that the content would not load, and goes back to the person.
	CodeInvalid Code = "invalid"
)

// Error says what went wrong and, in its Hint, the way out.
type Error struct {
	Code    Code
	Message string
	Hint    string

	cause error
}

// Errorf is fmt.Errorf for an error that will get a hint or a code. It takes over those of an error that it wraps.
func Errorf(format string, args ...any) *Error {
	return Explain(fmt.Errorf(format, args...))
}

// Explain returns any error's message, hint and code, however deeply they are wrapped.
func Explain(err error) *Error {
	explained := &Error{Message: err.Error(), cause: err}
	if inner, ok := errors.AsType[*Error](err); ok {
		explained.Code = inner.Code
		explained.Hint = inner.Hint
		explained.Message = strings.Replace(explained.Message, inner.Error(), inner.Message, 1)
	}
	return explained
}

// WithCode sets the code.
func (e *Error) WithCode(code Code) *Error {
	e.Code = code
	return e
}

// WithHint sets what to do about the error.
func (e *Error) WithHint(format string, args ...any) error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// Error has the hint on a line of its own, so that code which only prints an error cannot lose it.
func (e *Error) Error() string {
	if e.Hint == "" {
		return e.Message
	}
	return e.Message + "\n" + e.Hint
}

func (e *Error) Unwrap() error { return e.cause }

// HasCode reports whether err is, or wraps, an Error with this code.
func HasCode(err error, code Code) bool {
	coded, ok := errors.AsType[*Error](err)
	return ok && coded.Code == code
}

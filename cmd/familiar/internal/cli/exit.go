package cli

import (
	"fmt"

	"familiar/model"
)

// The exit statuses.
const (
	ExitDone   = 0
	ExitFailed = 1
	ExitUsage  = 2
)

// ExitStatus is an error that ends the program with that status and no message:
// the command has already said what there is to say.
type ExitStatus int

func (e ExitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// UsageError is a command line that cannot be right, whatever the workspace holds.
type UsageError struct{ explained *model.Error }

// Usagef returns a UsageError.
func Usagef(format string, args ...any) UsageError {
	return UsageError{model.Errorf(format, args...)}
}

// WithHint adds what to type instead.
func (e UsageError) WithHint(format string, args ...any) error {
	return UsageError{model.Explain(e.explained.WithHint(format, args...))}
}

func (e UsageError) Error() string { return e.explained.Error() }

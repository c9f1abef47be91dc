package cli

import "fmt"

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
type UsageError struct{ error }

func Usagef(format string, args ...any) error {
	return UsageError{fmt.Errorf(format, args...)}
}

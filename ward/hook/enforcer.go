package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"time"

	"familiar/model"
	"familiar/model/wired"
	"familiar/ward/wire"
)

// reviveTime is how long an enforcer has to start and answer. With Deadline, it is within every harness's time-out.
const reviveTime = 5 * time.Second

func (a arguments) enforcer() wire.Caller { return withToken(reviver{wire.Socket(a.socket), a.state}) }

func withToken(caller wire.Caller) wire.Caller {
	return wire.WithToken(caller, os.Getenv("ACK_AUTH_TOKEN"))
}

// reviver calls an enforcer, and first starts it if it is not running.
type reviver struct {
	socket wire.Socket
	state  string
}

// Exchange implements wire.Caller. ErrDown means that nothing was sent, so nothing is sent twice.
func (r reviver) Exchange(ctx context.Context, request []byte) ([]byte, error) {
	reply, err := r.socket.Exchange(ctx, request)
	if !errors.Is(err, wire.ErrDown) {
		return reply, err
	}
	starting, cancel := context.WithTimeout(context.Background(), reviveTime)
	defer cancel()
	if err := r.revive(starting); err != nil {
		return nil, err
	}
	limit, _ := starting.Deadline()
	if own, _ := ctx.Deadline(); own.Before(limit) {
		ctx = starting
	}
	return r.socket.Exchange(ctx, request)
}

// revive runs the command that connect recorded. Nothing of the agent's reaches it: no variable, folder or file.
func (r reviver) revive(ctx context.Context) error {
	revival, err := wired.ReadRevival(r.state)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return wire.ErrDown
	}
	if err == nil {
		err = runApart(ctx, revival.Command, revival.Environment)
	}
	if err != nil {
		return &notRevivedError{err}
	}
	return nil
}

// runApart runs a command in a session of its own, and returns what it says if it fails.
// Package os/exec would add to the start of every hook.
func runApart(ctx context.Context, argv, environment []string) error {
	null, err := os.OpenFile(os.DevNull, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	defer null.Close()
	complaints, stderr, err := os.Pipe()
	if err != nil {
		return err
	}
	defer complaints.Close()
	process, err := os.StartProcess(argv[0], argv, &os.ProcAttr{
		Dir:   "/",
		Env:   append([]string{}, environment...), // nil would mean the hook's own
		Files: []*os.File{null, null, stderr},
		Sys:   &syscall.SysProcAttr{Setsid: true},
	})
	_ = stderr.Close()
	if err != nil {
		return err
	}
	limit, _ := ctx.Deadline()
	_ = complaints.SetDeadline(limit)
	said, err := io.ReadAll(complaints)
	if err != nil {
		return errors.New("it is still starting")
	}
	if status, err := process.Wait(); err != nil || status.Success() {
		return err
	}
	why, _, _ := strings.Cut(strings.TrimPrefix(string(said), "familiar: "), "\n")
	return errors.New(why)
}

// notRevivedError is a wire.ErrDown with the reason why it stays down.
type notRevivedError struct{ why error }

func (e *notRevivedError) Error() string { return fmt.Sprintf("%v (%v)", wire.ErrDown, e.why) }
func (*notRevivedError) Unwrap() error   { return wire.ErrDown }

// withAdvice tells the agent what to do about an enforcer that gave no answer.
func withAdvice(err error) error {
	if err == nil {
		return nil
	}
	if explained := model.Explain(err); explained.Code == wire.CodeProtocol {
		return model.Errorf("every tool call is refused, since %s.", explained.Message).
			WithHint("Stop and tell your person. They install familiar and familiar-hook from one release, " +
				"and run `familiar doctor` in the workspace")
	}
	if _, refused := errors.AsType[*wire.Refusal](err); refused {
		return err
	}
	if _, tooLarge := errors.AsType[*model.TooLargeError](err); tooLarge {
		return err
	}
	if errors.Is(err, wire.ErrDown) {
		return model.Errorf("%w, so every tool call is refused.", err).
			WithHint("Stop and tell your person. They start it with `familiar tui` or `familiar enforcer`; " +
				"if the workspace was moved or copied, `familiar doctor` there gives the mend")
	}
	return model.Errorf("%w.", err).
		WithHint("The call is refused. Try once more; then stop, and ask your person to run `familiar doctor`, " +
			"and to restart it with `familiar enforcer stop` and `familiar enforcer`")
}

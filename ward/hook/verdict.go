package hook

import (
	"cmp"
	"context"
	"errors"
	"io"
	"math"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"familiar/model"
	"familiar/ward/wire"
)

const (
	// waitGrace is the time for the enforcer's last word to arrive, once the wait is over.
	waitGrace = 1500 * time.Millisecond
	// redialPause lets an enforcer that is ending get out of the way of the next.
	redialPause = 20 * time.Millisecond
)

// judge answers a tool call.
func (r *run) judge(ctx context.Context) ([]byte, error) {
	verdict, err := wire.Check.Call(ctx, r.enforcer(), r.Call)
	if err != nil {
		return nil, withAdvice(err)
	}
	if verdict.Effect == model.Ask && verdict.Item != "" && r.wait > 0 {
		verdict = r.await(verdict)
	}
	reason := cmp.Or(verdict.Reason, "the enforcer did not allow this call")
	// A line without --wait may be read by a program that knows only the exit status.
	switch inDialect := r.wait > 0; {
	case verdict.Effect == model.Allow && verdict.Approved && inDialect:
		return []byte(cmp.Or(r.Dialect.Approve, r.Dialect.Pass)), nil
	case verdict.Effect == model.Allow:
		return []byte(r.Dialect.Pass), nil
	case verdict.Effect == model.Ask && verdict.HandOver && r.CanAsk && inDialect:
		return r.Dialect.Ask(signed(reason)), nil
	case r.Dialect.Refuse != nil && inDialect:
		return r.Dialect.Refuse(signed(reason)), nil
	}
	return nil, errors.New(reason)
}

// answerPrompt spares the person a second question about a command that they have just approved.
func (r *run) answerPrompt(ctx context.Context) []byte {
	approved, _ := wire.TakeApproval.Call(ctx, withToken(wire.Socket(r.socket)), r.Call) // a failure leaves the prompt
	if !approved {
		return nil
	}
	return []byte(r.Dialect.SkipPrompt)
}

// await holds a question open, also across a restart of the enforcer. With no answer it returns the question.
func (r *run) await(asked model.Verdict) model.Verdict {
	until := r.began.Add(r.wait)
	ctx, cancel := context.WithDeadline(context.Background(), until.Add(waitGrace))
	defer cancel()
	go onHangUp(r.stdout, cancel)
	for ctx.Err() == nil && time.Now().Before(until) {
		verdict, err := wire.Wait.Call(ctx, r.enforcer(), wire.WaitParams{
			Call: r.Call, Item: asked.Item, CanAsk: r.CanAsk,
			Seconds: int(math.Ceil(time.Until(until).Seconds())),
		})
		if err == nil {
			return verdict
		}
		if _, refused := errors.AsType[*wire.Refusal](err); refused || errors.Is(err, wire.ErrDown) {
			break
		}
		time.Sleep(redialPause)
	}
	return asked
}

// onHangUp calls gone once nobody reads the hook's output. A harness that is killed leaves its hook
// running, and an approval must not be spent on that.
func onHangUp(stdout io.Writer, gone func()) {
	file, isFile := stdout.(*os.File)
	if !isFile {
		return
	}
	watched := []unix.PollFd{{Fd: int32(file.Fd()), Events: unix.POLLHUP}}
	var err error = unix.EINTR
	for errors.Is(err, unix.EINTR) {
		_, err = unix.Poll(watched, -1)
	}
	if err == nil && watched[0].Revents&(unix.POLLHUP|unix.POLLERR) != 0 {
		gone()
	}
}

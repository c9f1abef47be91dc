package hook

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/harness"
)

// Deadline covers reading the payload and hearing from an enforcer that runs.
// It is far below the harnesses' own, since most of them run the tool on a time-out.
const Deadline = 2 * time.Second

// exitDeny refuses a call. Any other status, or this one with no reason, lets the tool run in some harness.
const exitDeny = 2

// run is one run of the hook.
type run struct {
	arguments
	Request
	began  time.Time
	stdout io.Writer
}

// Run is the whole program, and returns its exit status: 0 with the harness's own reply on stdout,
// or 2 with a reason on stderr.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	r := run{began: time.Now(), stdout: stdout}
	reply, err := r.answer(args, stdin)
	if err == nil && len(reply) > 0 {
		_, err = stdout.Write(reply)
	}
	if err == nil {
		return 0
	}
	fmt.Fprintln(stderr, signed(err.Error()))
	if r.Occasion != harness.ToolCall && r.Occasion != harness.SessionStart {
		return 0 // a refusal would discard the person's prompt, or keep a turn from ending
	}
	return exitDeny
}

// signed says who speaks. That also keeps a reason from being JSON, which some harnesses would obey.
func signed(reason string) string {
	return "familiar: " + redact.Safe(strings.TrimPrefix(reason, "familiar: "))
}

func (r *run) answer(args []string, stdin io.Reader) (reply []byte, err error) {
	defer denyOnPanic(&err)
	ctx, cancel := context.WithTimeout(context.Background(), Deadline)
	defer cancel()
	if r.arguments, err = parseArguments(args); err != nil {
		return nil, err
	}
	if r.Request, err = readRequest(ctx, r.wired.Name, stdin); err != nil {
		return nil, err
	}
	if err := r.findEnforcer(); err != nil {
		return nil, err
	}
	isCall := r.Occasion == harness.ToolCall
	switch aside := r.standsAside(); {
	case isCall && (aside || r.Unjudged):
		return []byte(r.Dialect.Pass), nil
	case aside:
		return nil, nil
	case r.Refusal != "":
		return nil, errors.New(r.Refusal)
	case isCall:
		return r.judge(ctx)
	case r.Occasion == harness.OwnPrompt:
		return r.answerPrompt(ctx), nil
	case r.Occasion == harness.BatchEnd:
		r.endBatch(ctx)
		return nil, nil
	case r.Occasion == harness.TurnEnd:
		return r.endTurn(ctx)
	}
	return r.giveContext(ctx)
}

func denyOnPanic(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("the hook failed, so the call is refused: %v", fault)
	}
}

func readRequest(ctx context.Context, name string, stdin io.Reader) (request Request, err error) {
	// Nothing can interrupt a read of an inherited stdin, so a goroutine waits for it.
	var payload []byte
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer denyOnPanic(&err)
		payload, err = io.ReadAll(io.LimitReader(stdin, model.MaxLineBytes+1))
	}()
	select {
	case err = <-done:
	case <-ctx.Done():
		return Request{}, fmt.Errorf(
			"the call is refused, since no whole payload came on standard input within %v", Deadline)
	}
	if err == nil {
		request, err = Decode(name, payload)
	}
	if err != nil {
		return Request{}, fmt.Errorf("the call is refused, since the hook cannot read it: %w", err)
	}
	return request, nil
}

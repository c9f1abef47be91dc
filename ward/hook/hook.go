package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/harness"
	"familiar/ward/wire"
)

// Deadline covers reading the payload and hearing from the enforcer.
// It is far below the harnesses' own, since most of them run the tool on a time-out.
const Deadline = 2 * time.Second

// exitDeny refuses a call. Any other status, or this one with no reason, lets the tool run in some harness.
const exitDeny = 2

// Run is the whole program, and returns its exit status: 0 to pass, or 2 with a reason on stderr.
func Run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	ctx, cancel := context.WithTimeout(context.Background(), Deadline)
	defer cancel()
	reply, err := answer(ctx, args, stdin)
	if err == nil && len(reply) > 0 {
		_, err = stdout.Write(reply)
	}
	if err != nil {
		// The prefix also keeps the reason from being JSON, which some harnesses would obey.
		fmt.Fprintf(stderr, "familiar: %s\n", redact.Safe(strings.TrimPrefix(err.Error(), "familiar: ")))
		return exitDeny
	}
	return 0
}

func answer(ctx context.Context, args []string, stdin io.Reader) (reply []byte, err error) {
	defer denyOnPanic(&err)
	wired, socket, err := parseArguments(args)
	if err != nil {
		return nil, err
	}
	request, err := readRequest(ctx, wired.Name, stdin)
	if err != nil {
		return nil, err
	}
	if socket == "" {
		if socket, err = workspaceSocket(); err != nil {
			// Its own hint is left out, being about the flags of the other program.
			return nil, model.Errorf("the hook cannot tell which enforcer to ask: %s", model.Explain(err).Message).
				WithHint("give it --socket PATH, as `familiar connect %s` does", wired.Name)
		}
	}
	enforcer := wire.WithToken(wire.Socket(socket), os.Getenv("ACK_AUTH_TOKEN"))
	if request.StartEvent != "" {
		return contextReply(ctx, enforcer, request)
	}
	verdict, err := wire.Check.Call(ctx, enforcer, request.Call)
	if err != nil {
		return nil, withAdvice(err)
	}
	if verdict.Effect != model.Allow {
		return nil, errors.New(cmp.Or(verdict.Reason, "the enforcer did not allow this call"))
	}
	return []byte(wired.Dialect().Pass), nil
}

func contextReply(ctx context.Context, enforcer wire.Caller, request Request) ([]byte, error) {
	params := wire.ContextParams{Harness: request.Call.Harness, Session: request.Call.Session, Shared: request.Shared}
	told, err := wire.Context.Call(ctx, enforcer, params)
	if err != nil {
		return nil, withAdvice(err)
	}
	sender, _ := harness.Named(request.Call.Harness)
	return sender.Dialect().Context(request.StartEvent, told.Text), nil
}

func denyOnPanic(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("the hook failed, so the call is refused: %v", fault)
	}
}

func parseArguments(args []string) (wired harness.Harness, socket string, err error) {
	for i := 0; i < len(args); i++ {
		named, known := harness.Named(args[i])
		value, joined := strings.CutPrefix(args[i], "--socket=")
		switch {
		case known && wired.Name == "":
			wired = named
		case joined && value != "":
			socket = value
		case args[i] == "--socket" && i+1 < len(args) && args[i+1] != "":
			i++
			socket = args[i]
		case args[i] == "-h" || args[i] == "--help":
			return wired, "", usage("the hook that a harness runs before each tool call")
		default:
			return wired, "", usage(fmt.Sprintf("the hook cannot use the argument %q", args[i]))
		}
	}
	if wired.Name == "" {
		return wired, "", usage("the hook needs the name of a harness")
	}
	return wired, socket, nil
}

func usage(problem string) error {
	const help = "usage: familiar-hook HARNESS [--socket PATH] < PAYLOAD\n" +
		"HARNESS is one of: %s\n" +
		"A pass is exit status 0. All else, even this help, is status 2 with a reason.\n" +
		"`familiar connect HARNESS` sets it up"
	return model.Errorf("%s", problem).WithHint(help, strings.Join(harness.Names(), ", "))
}

// readRequest works in a goroutine, since nothing can interrupt a read of an inherited stdin.
func readRequest(ctx context.Context, name string, stdin io.Reader) (Request, error) {
	var request Request
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer denyOnPanic(&err)
		var payload []byte
		if payload, err = io.ReadAll(io.LimitReader(stdin, model.MaxLineBytes+1)); err == nil {
			request, err = Decode(name, payload)
		}
	}()
	select {
	case err := <-done:
		if err != nil {
			return Request{}, fmt.Errorf("the call is refused, since the hook cannot read it: %w", err)
		}
		return request, nil
	case <-ctx.Done():
		return Request{}, fmt.Errorf(
			"the call is refused, since no whole payload came on standard input within %v", Deadline)
	}
}

func workspaceSocket() (string, error) {
	workspace, err := model.FindWorkspace("")
	if err != nil {
		return "", err
	}
	paths, err := model.Locate(workspace)
	return paths.AgentSocket, err
}

// withAdvice tells the agent what to do about an enforcer that gave no answer.
func withAdvice(err error) error {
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
			WithHint("Stop and tell your person. " +
				"They start it from the workspace with `familiar tui` or `familiar enforcer`, " +
				"or keep it running with `familiar enforcer install`. " +
				"If the workspace was moved or copied, `familiar doctor` there gives the mend")
	}
	return model.Errorf("%w.", err).
		WithHint("The call is refused. Try once more; then stop, and ask your person to run `familiar doctor`, " +
			"and to restart it with `familiar enforcer stop` and `familiar enforcer`")
}

// Package hook speaks each harness's hook dialect: it turns a payload into a
// model.Call, asks the enforcer, and answers in the one way that every harness obeys.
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

// Any other status, or this one with no reason, lets the tool run in some harness.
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
		// The prefix also keeps the reason from being JSON, which Gemini CLI would obey.
		fmt.Fprintf(stderr, "familiar: %s\n", redact.Safe(strings.TrimPrefix(err.Error(), "familiar: ")))
		return exitDeny
	}
	return 0
}

func answer(ctx context.Context, args []string, stdin io.Reader) (reply []byte, err error) {
	defer denyOnPanic(&err)
	harness, socket, err := parseArguments(args)
	if err != nil {
		return nil, err
	}
	request, err := readRequest(ctx, harness, stdin)
	if err != nil {
		return nil, err
	}
	if socket == "" {
		if socket, err = workspaceSocket(); err != nil {
			return nil, model.Errorf("the hook cannot tell which enforcer to ask: %s", firstLine(err)).
				WithHint("give it --socket PATH, as `familiar connect %s` does", harness)
		}
	}
	enforcer := wire.WithToken(wire.Socket(socket), os.Getenv("ACK_AUTH_TOKEN"))
	if request.StartEvent != "" {
		told, err := wire.Context.Call(ctx, enforcer, wire.ContextParams{Harness: request.Call.Harness, Session: request.Call.Session})
		if err != nil {
			return nil, unreachable(err)
		}
		return contextReply(request, told.Text)
	}
	verdict, err := wire.Check.Call(ctx, enforcer, request.Call)
	switch {
	case err != nil:
		return nil, unreachable(err)
	case verdict.Effect != model.Allow:
		return nil, errors.New(cmp.Or(verdict.Reason, "the enforcer did not allow this call"))
	case harness == "cursor": // with failClosed, it takes silence for a failure
		return []byte(`{"permission":"allow"}` + "\n"), nil
	}
	return nil, nil
}

func denyOnPanic(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("the hook failed, so the call is refused: %v", fault)
	}
}

func parseArguments(args []string) (agent, socket string, err error) {
	for i := 0; i < len(args); i++ {
		_, known := harness.Named(args[i])
		value, joined := strings.CutPrefix(args[i], "--socket=")
		switch {
		case known && agent == "":
			agent = args[i]
		case joined && value != "":
			socket = value
		case args[i] == "--socket" && i+1 < len(args) && args[i+1] != "":
			i++
			socket = args[i]
		case args[i] == "-h" || args[i] == "--help":
			return "", "", usage("the hook that a harness runs before each tool call")
		default:
			return "", "", usage(fmt.Sprintf("the hook cannot use the argument %q", args[i]))
		}
	}
	if agent == "" {
		return "", "", usage("the hook needs the name of a harness")
	}
	return agent, socket, nil
}

func usage(problem string) error {
	return model.Errorf("%s", problem).
		WithHint("usage: familiar-hook HARNESS [--socket PATH] < PAYLOAD\nHARNESS is one of: %s\nA pass is exit status 0. All else, even this help, is status 2 with a reason.\n`familiar connect HARNESS` sets it up", strings.Join(harness.Names(), ", "))
}

// readRequest works in a goroutine, since nothing can interrupt a read of an inherited stdin.
func readRequest(ctx context.Context, harness string, stdin io.Reader) (Request, error) {
	var request Request
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer denyOnPanic(&err)
		var payload []byte
		if payload, err = io.ReadAll(io.LimitReader(stdin, model.MaxLineBytes+1)); err == nil {
			request, err = Decode(harness, payload)
		}
	}()
	select {
	case err := <-done:
		if err != nil {
			return Request{}, fmt.Errorf("the call is refused, since the hook cannot read it: %w", err)
		}
		return request, nil
	case <-ctx.Done():
		return Request{}, fmt.Errorf("the call is refused, since no whole payload came on standard input within %v", Deadline)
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

func unreachable(err error) error {
	if _, refused := errors.AsType[*wire.Refusal](err); refused {
		return err
	}
	if _, tooLarge := errors.AsType[*model.TooLargeError](err); tooLarge {
		return err
	}
	if errors.Is(err, wire.ErrDown) {
		return model.Errorf("%w, so every tool call is refused.", err).
			WithHint("Stop and tell your person. They start it from the workspace with `familiar tui` or `familiar enforcer`, or keep it running with `familiar enforcer install`. If the workspace was moved or copied, `familiar doctor` there gives the mend")
	}
	return model.Errorf("%w.", err).
		WithHint("The call is refused. Try once more; then stop, and ask your person to run `familiar doctor`, and to restart it with `familiar enforcer stop` and `familiar enforcer`")
}

// contextReply has exactly the harness's own keys: Codex takes any other for a failure.
func contextReply(request Request, text string) ([]byte, error) {
	switch request.Call.Harness {
	case "cursor":
		return wire.Encode(map[string]string{"additional_context": text})
	case "openhands":
		return wire.Encode(map[string]string{"additionalContext": text})
	case "openclaw", "opencode":
		return []byte(text), nil
	}
	return wire.Encode(map[string]map[string]string{
		"hookSpecificOutput": {"hookEventName": request.StartEvent, "additionalContext": text},
	})
}

// firstLine drops an error's hints, which are about the other program's flags.
func firstLine(err error) string {
	line, _, _ := strings.Cut(err.Error(), "\n")
	return line
}

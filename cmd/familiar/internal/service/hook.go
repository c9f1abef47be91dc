package service

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"strings"

	"familiar/model"
	"familiar/ward/connect"
	"familiar/ward/harness"
	"familiar/ward/hook"
)

// ProveHook runs the very line that the harness will, on a harmless call, in each way that it is run.
func ProveHook(ctx context.Context, paths model.Paths, c connect.Connection) error {
	for _, h := range harness.All() {
		if h.Name != c.Harness && h.RunsHooksOf != c.Harness {
			continue
		}
		line := c.HookLine()
		payload := hook.SelfTest(c.Harness, paths.Workspace)
		if h.Dialect().HereDocument {
			line += " <<'PAYLOAD'\n" + string(payload) + "\nPAYLOAD"
			payload = nil
		}
		if err := tryLine(ctx, c.Harness, line, payload); err != nil {
			return err
		}
	}
	return nil
}

func tryLine(ctx context.Context, wired, line string, stdin []byte) error {
	ctx, cancel := context.WithTimeout(ctx, 3*hook.Deadline)
	defer cancel()
	var reason bytes.Buffer
	var reply bytes.Buffer
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	cmd.Stdin = bytes.NewReader(stdin)
	cmd.Stdout = &reply
	cmd.Stderr = &reason
	cmd.WaitDelay = hook.Deadline
	if err := cmd.Run(); err != nil {
		said, _, _ := strings.Cut(strings.TrimPrefix(reason.String(), "familiar: "), "\n")
		return fmt.Errorf("the hook said: %s (%w)", said, err)
	}
	// A refusal in the harness's own form also has status 0.
	if h, _ := harness.Named(wired); reply.String() != h.Dialect().Pass {
		return fmt.Errorf("the hook said: %s", strings.TrimSpace(reply.String()))
	}
	return nil
}

package service

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"strings"

	"familiar/model"
	"familiar/ward/connect"
	"familiar/ward/hook"
)

// ProveHook runs the very line that the harness will, on a harmless call.
func ProveHook(ctx context.Context, paths model.Paths, c connect.Connection) error {
	ctx, cancel := context.WithTimeout(ctx, 3*hook.Deadline)
	defer cancel()
	var reason bytes.Buffer
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", c.HookLine())
	cmd.Stdin = bytes.NewReader(hook.SelfTest(c.Harness, paths.Workspace))
	cmd.Stderr = &reason
	cmd.WaitDelay = hook.Deadline
	if err := cmd.Run(); err != nil {
		said, _, _ := strings.Cut(strings.TrimPrefix(reason.String(), "familiar: "), "\n")
		return fmt.Errorf("the hook said: %s (%w)", said, err)
	}
	return nil
}

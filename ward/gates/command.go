package gates

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"familiar/model"
	"familiar/model/redact"
)

const (
	maxOutputBytes = 1 << 20
	// maxQuotedBytes is how much of the end of a command's output the evidence keeps.
	maxQuotedBytes = 2000
	// pipeGrace is how long a command's leftover children may hold its output open.
	pipeGrace = 500 * time.Millisecond
)

// limitError is the reason that we stopped a command.
type limitError string

func (e limitError) Error() string { return string(e) }

func timeLimit(limit time.Duration) error {
	return limitError(fmt.Sprintf("ran past the limit of %.0f s", limit.Seconds()))
}

// execute runs one command, and ends its whole process group. A command with a
// question is a probe. When it passes, the detail is its standard output, unmasked.
func execute(ctx context.Context, run Runner, dir string, argv []string, question string) outcome {
	name := "`" + strings.Join(argv, " ") + "`"
	// Inside a sandbox, a missing program would look like a failing one.
	if !strings.Contains(argv[0], "/") || filepath.IsAbs(argv[0]) {
		if _, err := exec.LookPath(argv[0]); err != nil {
			return outcome{model.Missing, fmt.Sprintf(
				"%s cannot run: %s is not installed, or not on the enforcer's PATH", name, argv[0])}
		}
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	cmd, err := run(ctx, dir, argv, question != "")
	if err != nil {
		return outcome{model.Missing, fmt.Sprintf("%s cannot run: %v", name, err)}
	}
	stdout := &cappedOutput{stop: stop}
	stderr := &cappedOutput{stop: stop}
	cmd.Stdin = strings.NewReader(question)
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	cmd.WaitDelay = pipeGrace
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid = !cmd.SysProcAttr.Setsid
	if err = cmd.Start(); err == nil {
		killGroup := func() { _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
		release := context.AfterFunc(ctx, killGroup)
		err = cmd.Wait()
		release()
		killGroup()
	}

	printed := strings.TrimRight("\n"+tail(string(stdout.text)+string(stderr.text)), "\n")
	if limit, ok := errors.AsType[limitError](context.Cause(ctx)); ok {
		return outcome{model.Failed, fmt.Sprintf("%s %s%s", name, limit, printed)}
	}
	switch _, exited := errors.AsType[*exec.ExitError](err); {
	case ctx.Err() != nil:
		return outcome{model.Missing, name + " was interrupted"}
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return outcome{model.Passed, string(stdout.text)}
	case exited || errors.Is(err, os.ErrNotExist):
		return outcome{model.Failed, fmt.Sprintf("%s: %v%s", name, err, printed)}
	}
	return outcome{model.Missing, fmt.Sprintf("%s cannot run: %v", name, err)}
}

// cappedOutput stops the command that writes too much to it.
type cappedOutput struct {
	text []byte
	stop context.CancelCauseFunc
}

func (c *cappedOutput) Write(p []byte) (int, error) {
	if len(c.text)+len(p) > maxOutputBytes {
		c.stop(limitError(fmt.Sprintf("printed more than the limit of %d MiB", maxOutputBytes>>20)))
	} else {
		c.text = append(c.text, p...)
	}
	return len(p), nil
}

// tail masks before it cuts, so that half a secret cannot show.
func tail(output string) string {
	output = strings.TrimSpace(redact.Mask(output))
	if len(output) > maxQuotedBytes {
		return "…" + strings.ToValidUTF8(output[len(output)-maxQuotedBytes:], "")
	}
	return output
}

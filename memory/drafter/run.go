package drafter

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"time"

	"familiar/model"
	"familiar/model/redact"
	"familiar/model/words"
	"familiar/ward/sandbox"
)

const (
	// timeLimit is for one request. A local model may need most of it.
	timeLimit = 10 * time.Minute
	// complaintBytes is how much of the end of standard error is kept.
	complaintBytes = 16 << 10
	// setUpBytes bounds what a program says of its own set-up.
	setUpBytes = 16 << 20
)

var (
	errTooSlow = errors.New("it gave no reply in ten minutes")
	errTooLong = errors.New("it printed far more than a reply")
)

// Run sends each request in turn, and returns the replies for [Parse]. Call it only once the person
// has agreed. progress, unless nil, is told of each request as it starts, counting from 1.
func (p Program) Run(ctx context.Context, paths model.Paths, requests []string,
	progress func(part, parts int)) (string, error) {
	replies := make([]string, len(requests))
	for i, request := range requests {
		if progress != nil {
			progress(i+1, len(requests))
		}
		var err error
		if p.isScripted() {
			replies[i], err = p.recite(request)
		} else {
			replies[i], err = p.ask(ctx, paths, request)
		}
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		if err == nil && len(changeLists(replies[i])) == 0 {
			err = fmt.Errorf("its reply has no whole list of changes%s", lastWords(replies[i]))
		}
		if err != nil {
			return "", model.Errorf("%s could not draft: %w", p.Name, err).
				WithHint("check that it answers when you run it yourself, or change `drafter` in config.toml")
		}
	}
	return strings.Join(replies, "\n"), nil
}

// ask runs the program once, in a new folder.
func (p Program) ask(ctx context.Context, paths model.Paths, request string) (string, error) {
	argv := p.commandLine()
	// A relative path would be looked for wherever the person happens to be.
	if strings.Contains(argv[0], "/") && !filepath.IsAbs(argv[0]) {
		return "", errors.New("its path must be absolute")
	}
	if _, err := exec.LookPath(argv[0]); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, errTooSlow)
	defer cancel()
	dir, err := os.MkdirTemp("", "familiar-drafter-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	r := room{paths: paths, dir: dir}
	if err := r.furnish(ctx, argv[0], p.preset()); err != nil {
		return "", fmt.Errorf("cannot turn its tools off: %w", err)
	}
	reply, err := r.run(ctx, argv, request, MaxReplyBytes/mostRequests)
	return string(reply), err
}

// room is the folder and the variables that a drafter runs with.
type room struct {
	paths model.Paths
	dir   string
	env   []string
}

// furnish puts a preset's settings in place.
func (r *room) furnish(ctx context.Context, program string, known preset) error {
	settings := known.settings
	if known.tailor != nil {
		answer, err := r.run(ctx, append([]string{program}, known.tailor.question...), "", setUpBytes)
		if err != nil {
			return err
		}
		if settings, err = known.tailor.settings(answer); err != nil {
			return err
		}
	}
	r.env = settings.env
	for name, text := range settings.files {
		path := filepath.Join(r.dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return err
		}
	}
	return nil
}

// run returns what a command prints, up to a limit. It is confined if this machine can do that.
func (r *room) run(ctx context.Context, argv []string, input string, limit int) ([]byte, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	cmd, err := sandbox.Trial(ctx, r.paths, r.dir, argv, true)
	if errors.Is(err, sandbox.ErrUnavailable) {
		cmd = exec.CommandContext(ctx, argv[0], argv[1:]...)
		cmd.Dir = r.dir
	} else if err != nil {
		return nil, err
	}
	output := &tail{limit: limit, overflow: func() { stop(errTooLong) }}
	complaint := &tail{limit: complaintBytes, overflow: func() {}}
	cmd.Env = append(cmd.Environ(), r.env...)
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout = output
	cmd.Stderr = complaint
	// In a session of its own it cannot reach the terminal, and all that it starts can be ended.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = time.Second
	// The sandbox dies with the thread that started it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	err = cmd.Wait()
	_ = cmd.Cancel() // fails if it left nothing behind
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case err != nil && !errors.Is(err, exec.ErrWaitDelay):
		return nil, fmt.Errorf("%w%s", err, lastWords(string(complaint.kept)+"\n"+string(output.kept)))
	}
	return output.kept, nil
}

// lastWords returns the end of a program's output, fit to follow a message.
func lastWords(output string) string {
	const most = 240
	said := []rune(redact.SafeLine(words.OneLine(redact.Mask(output))))
	if len(said) == 0 {
		return ""
	}
	return ": " + string(said[max(0, len(said)-most):])
}

// tail keeps the last bytes that are written to it.
type tail struct {
	limit    int
	overflow func()
	kept     []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.kept = append(t.kept, data...)
	if over := len(t.kept) - t.limit; over > 0 {
		t.kept = t.kept[over:]
		t.overflow()
	}
	return len(data), nil
}

package wire

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"familiar/model"
)

// ErrDown means that nothing listens on the socket, so the request was not sent.
var ErrDown = errors.New("the enforcer is not running")

// Socket is the path of an enforcer's socket. Each call has a connection of
// its own, so calls may run at once and outlive a restart of the enforcer.
type Socket string

// Exchange implements Caller.
func (s Socket) Exchange(ctx context.Context, request []byte) ([]byte, error) {
	conn, err := s.send(ctx, request)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	return readLine(ctx, conn, bufio.NewReader(conn))
}

// Subscribe calls each for every update until ctx ends or the enforcer goes
// away. The first update comes at once. An embedded enforcer lives while it has a subscriber.
func (s Socket) Subscribe(ctx context.Context, each func(Update)) error {
	return s.follow(ctx, Subscribe, each)
}

// Stay keeps an embedded enforcer alive as Subscribe does, without counting as an open app.
func (s Socket) Stay(ctx context.Context) error { return s.follow(ctx, Stay, func(Update) {}) }

func (s Socket) follow(ctx context.Context, method Method[None, Update], each func(Update)) error {
	request, err := method.request(None{})
	if err != nil {
		return err
	}
	conn, err := s.send(ctx, request)
	if err != nil {
		return err
	}
	defer conn.Close()
	lines := bufio.NewReader(conn)
	for {
		line, err := readLine(ctx, conn, lines)
		if err != nil {
			return err
		}
		var update Update
		if err := decode(line, &update); err != nil {
			return err
		}
		each(update)
	}
}

// WithToken returns a Caller that adds the kit's token to each request.
func WithToken(c Caller, token string) Caller {
	if token == "" {
		return c
	}
	return tokenCaller{c, token}
}

type tokenCaller struct {
	Caller
	token string
}

func (t tokenCaller) Exchange(ctx context.Context, request []byte) ([]byte, error) {
	token, err := json.Marshal(t.token)
	if err != nil {
		return nil, err
	}
	// The token goes in as the first key, which spares decoding the request.
	members := bytes.TrimPrefix(request, []byte("{"))
	return t.Caller.Exchange(ctx, fmt.Appendf(nil, `{"token":%s,%s`, token, members))
}

func (s Socket) send(ctx context.Context, request []byte) (*os.File, error) {
	if len(request) > model.MaxLineBytes+len("\n") {
		return nil, &model.TooLargeError{What: "the request", Limit: model.MaxLineBytes}
	}
	conn, err := s.dial(ctx)
	if err != nil {
		return nil, err
	}
	defer interruptOnDone(ctx, conn)()
	if _, err := conn.Write(request); err != nil {
		conn.Close()
		return nil, lost(ctx, err)
	}
	return conn, nil
}

// dial avoids package net, which links the C resolver and slows every start of the hook.
func (s Socket) dial(ctx context.Context) (*os.File, error) {
	syscall.ForkLock.RLock()
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(fd)
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, os.NewSyscallError("socket", err)
	}
	if err = s.connect(ctx, fd); err == nil {
		return os.NewFile(uintptr(fd), string(s)), nil
	}
	_ = syscall.Close(fd)
	if errors.Is(err, syscall.ENOENT) || errors.Is(err, syscall.ECONNREFUSED) {
		return nil, ErrDown
	}
	return nil, fmt.Errorf("cannot reach the enforcer at %s: %w", s, err)
}

// connect tries again for as long as the enforcer's queue of connections is full.
func (s Socket) connect(ctx context.Context, fd int) error {
	if err := syscall.SetNonblock(fd, true); err != nil {
		return err
	}
	for {
		err := syscall.Connect(fd, &syscall.SockaddrUnix{Name: string(s)})
		if !errors.Is(err, syscall.EAGAIN) {
			return err
		}
		time.Sleep(time.Millisecond)
		if err := ctx.Err(); err != nil {
			return err
		}
	}
}

func readLine(ctx context.Context, conn *os.File, lines *bufio.Reader) ([]byte, error) {
	defer interruptOnDone(ctx, conn)()
	line, err := lines.ReadBytes('\n')
	if err != nil {
		return nil, lost(ctx, err)
	}
	return line, nil
}

// interruptOnDone ends a read or a write when ctx ends, by moving the deadline into the past.
func interruptOnDone(ctx context.Context, conn *os.File) (stop func() bool) {
	return context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Unix(1, 0)) })
}

// lost explains a connection that failed after it was made.
func lost(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return fmt.Errorf("the enforcer did not answer in time: %w", ctx.Err())
	}
	return fmt.Errorf("the enforcer went away before it answered: %w", err)
}

package enforcer

import (
	"bufio"
	"bytes"
	"context"
	"crypto/subtle"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"familiar/model"
	"familiar/ward/sandbox"
	"familiar/ward/sessions"
	"familiar/ward/wire"
)

const (
	// stalled is how long a client may leave a reply unread.
	stalled = 30 * time.Second
	// lastWords is how long a client that has connected may take to ask, once the enforcer is stopping.
	lastWords = 250 * time.Millisecond
	// presenceTick is how often a request that waits looks whether its client is still there.
	presenceTick = 100 * time.Millisecond
)

// gateway is what one socket lets in.
type gateway struct {
	routes  routes
	token   string
	streams bool
}

func (d gateway) admits(req request) bool {
	return d.token == "" || req.Method == string(wire.KitStatus) ||
		subtle.ConstantTimeCompare([]byte(req.Token), []byte(d.token)) == 1
}

// converse answers one connection's requests, in order.
func (s *server) converse(ctx context.Context, conn *net.UnixConn, d gateway) {
	defer conn.Close()
	defer s.store.LogCrash()
	// A reply that is under way when the enforcer stops gets a moment to leave.
	defer context.AfterFunc(ctx, func() {
		_ = conn.SetReadDeadline(time.Now().Add(lastWords))
		_ = conn.SetWriteDeadline(time.Now().Add(time.Second))
	})()
	from := peer{
		Caller: sessions.Caller{
			Socket:   conn.LocalAddr().String(),
			Confined: sync.OnceValue(func() bool { return sandbox.Confined(conn) }),
		},
		watch: func() (context.Context, context.CancelFunc) { return whileConnected(ctx, conn) },
	}
	lines := bufio.NewScanner(conn)
	lines.Buffer(nil, model.MaxLineBytes+len("\n"))
	for lines.Scan() {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		var reply jsonLine
		req, err := parseRequest(line)
		switch {
		case err != nil:
			reply = failure(err)
		case !d.admits(req):
			reply = failure(errors.New("unauthorized"))
		case req.CheckProtocol() != nil:
			reply = failure(req.CheckProtocol())
		case d.streams && req.Method == string(wire.Subscribe):
			s.apps.Add(1)
			defer s.apps.Add(-1)
			fallthrough
		case d.streams && req.Method == string(wire.Stay):
			s.stream(ctx, conn)
			return
		default:
			reply = d.routes.answer(from, req, s.log)
		}
		if send(ctx, conn, reply) != nil || ctx.Err() != nil {
			return
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		_ = send(ctx, conn, failure(&model.TooLargeError{What: "the request", Limit: model.MaxLineBytes}))
	}
}

// whileConnected returns a context that also ends when the client has closed its connection.
func whileConnected(ctx context.Context, conn *net.UnixConn) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	go func() {
		defer cancel()
		for model.Pause(ctx, presenceTick) {
			if hungUp(conn) {
				return
			}
		}
	}()
	return ctx, cancel
}

// hungUp writes nothing, which fails only if the client can read no more. The end of
// its input proves nothing: a client may close its sending half and still await the reply.
func hungUp(conn *net.UnixConn) (gone bool) {
	raw, err := conn.SyscallConn()
	if err == nil {
		err = raw.Control(func(fd uintptr) {
			_, err := syscall.Write(int(fd), nil)
			gone = errors.Is(err, syscall.EPIPE) || errors.Is(err, syscall.ENOTCONN)
		})
	}
	return gone || err != nil
}

func send(ctx context.Context, conn *net.UnixConn, line jsonLine) error {
	limit := stalled
	if ctx.Err() != nil {
		limit = time.Second
	}
	_ = conn.SetWriteDeadline(time.Now().Add(limit))
	_, err := conn.Write(line)
	return err
}

// stream sends updates until the subscriber goes. A suspended one keeps its place.
func (s *server) stream(ctx context.Context, conn *net.UnixConn) {
	changes := s.store.Updates().Listen()
	defer changes.Stop()
	s.subscribers.Add(1)
	defer func() {
		s.subscribers.Add(-1)
		select {
		case s.left <- struct{}{}:
		default:
		}
	}()
	gone := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, conn)
		close(gone)
	}()
	everything := wire.Update{Overview: true, Ledger: true, Events: true, Memory: true, Activity: true}
	for update := everything; ; update = changes.Take() {
		line, _ := wire.Encode(update)
		if _, err := conn.Write(line); err != nil {
			return
		}
		select {
		case <-changes.Ready():
		case <-gone:
			return
		case <-ctx.Done():
			return
		}
	}
}

func shareWithFolderGroup(path string) error {
	folder, err := os.Stat(filepath.Dir(path))
	if err != nil {
		return err
	}
	return os.Chown(path, -1, int(folder.Sys().(*syscall.Stat_t).Gid))
}

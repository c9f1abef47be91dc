package enforcer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"familiar/model"
	"familiar/ward/store"
	"familiar/ward/store/disk"
	"familiar/ward/wire"
)

// ErrRunning means that another enforcer already serves the workspace.
var ErrRunning = errors.New("an enforcer is already running for this workspace")

// server is the long-running form of an enforcer.
type server struct {
	*enforcer
	stop context.CancelFunc
	// subscribers counts the open apps and confined agents; left is signalled when one goes.
	subscribers atomic.Int64
	// apps counts the subscribers in which the person can answer a question.
	apps        atomic.Int64
	left        chan struct{}
	connections sync.WaitGroup
}

// Serve answers both sockets until ctx ends. A service takes over from an
// embedded enforcer. An embedded one also ends with its last subscriber,
// unless a harness is connected.
func Serve(ctx context.Context, o Options) error {
	if o.Mode == "" {
		o.Mode = wire.Service
	}
	next := newHandover(o.Command)
	log := Log(o.Paths)
	err := serve(ctx, o, next, log)
	if err == nil && next.sockets != nil && ctx.Err() == nil {
		log.Info("handing over to a new program", "pid", os.Getpid())
		err = next.finish()
	}
	switch {
	case err == nil:
		log.Info("stopped", "pid", os.Getpid())
	case !errors.Is(err, ErrRunning):
		log.Error("the enforcer could not run", "pid", os.Getpid(), "error", err)
	}
	return err
}

func serve(ctx context.Context, o Options, next *handover, log *slog.Logger) (err error) {
	var lock *disk.Lock
	if err := untilUnlocked(ctx, o.Paths, func() (err error) {
		if lock, err = disk.LockWorkspace(o.Paths.Workspace); errors.Is(err, disk.ErrLocked) {
			return askToLeave(ctx, o)
		}
		return err
	}); err != nil {
		return err
	}
	defer lock.Release()
	e, err := open(o, lock, log)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.close()) }()
	e.handover = next
	_ = os.Remove(stoppedPath(o.Paths)) // most often there is none

	s := &server{enforcer: e, left: make(chan struct{}, 1)}
	ctx, s.stop = context.WithCancel(ctx)
	defer s.connections.Wait()
	defer s.stop()
	defer e.store.LogCrash()
	known := e.inbox.List()
	if err := e.tick(true); err != nil {
		return err
	}
	files, err := newWatcher(e.store)
	if err != nil {
		return err
	}
	defer files.Close()
	if err := s.listenAll(ctx); err != nil {
		return err
	}
	log.Info("started", "pid", os.Getpid(), "version", o.Version, "protocol", wire.Protocol,
		"mode", o.Mode, "took_over", len(next.inherited) > 0)
	if o.Listening != nil && len(next.inherited) == 0 {
		o.Listening()
	}
	if o.Command != nil {
		s.connections.Go(func() {
			if next.awaitSuccessor(ctx, e.store.CheckFooting, log) && next.begin() == nil {
				s.stop()
			}
		})
	}
	s.connections.Go(func() { e.notifier().Run(ctx, known) })
	s.connections.Go(func() { e.keeper.Run(ctx) })
	s.run(ctx, files)
	return nil
}

// askToLeave returns disk.ErrLocked if the lock is worth waiting for.
func askToLeave(ctx context.Context, o Options) error {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	other := wire.Socket(o.Paths.PersonSocket)
	running, err := wire.Overview.Call(ctx, other, wire.None{})
	switch {
	case errors.As(err, new(*wire.Refusal)): // it has lost its workspace or its ledger, and says what to do
		return err
	case err != nil:
	case o.Mode == wire.Service && running.Enforcer == wire.Embedded:
		_, _ = wire.Retire.Call(ctx, other, wire.None{})
	default:
		return model.Errorf("%w (%s, process %d)", ErrRunning, running.Enforcer, running.PID).
			WithHint("to replace it, first run `%s`", store.StopLine(o.Paths.Workspace))
	}
	return disk.ErrLocked
}

func (s *server) listenAll(ctx context.Context) error {
	folders := []string{s.Paths.Sockets, filepath.Dir(s.Paths.AgentSocket), filepath.Dir(s.Paths.PersonSocket)}
	if s.Paths.Sockets != s.Paths.State {
		folders = append([]string{filepath.Dir(s.Paths.Sockets)}, folders...)
	}
	for _, folder := range folders {
		if err := disk.MakePrivate(folder); err != nil {
			return err
		}
	}
	agent := gateway{routes: s.agentRoutes().needing(s.store.CheckFooting), token: s.Token}
	person := gateway{routes: s.personRoutes().needing(s.store.CheckFooting), streams: true}
	s.addWait(agent.routes)
	add(person.routes, wire.Retire, reads, noParams(s.retire))
	err := cmp.Or(
		s.listen(ctx, s.Paths.AgentSocket, 0o600, agent),
		s.listen(ctx, s.Paths.PersonSocket, 0o600, person),
	)
	if err == nil && s.SharedSocket != "" {
		err = s.listen(ctx, s.SharedSocket, 0o660, agent)
	}
	return err
}

func (s *server) retire() (wire.None, error) {
	if s.Mode != wire.Embedded {
		return wire.None{}, model.Errorf("only an embedded enforcer retires").
			WithHint("stop the service itself")
	}
	s.stop()
	return wire.None{}, nil
}

func isSocket(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&os.ModeSocket != 0
}

func listenAnew(path string) (*net.UnixListener, error) {
	// We hold the workspace's lock, so a socket that nobody answers on is a dead enforcer's.
	if isSocket(path) {
		if conn, err := net.Dial("unix", path); err == nil {
			_ = conn.Close()
		} else {
			_ = os.Remove(path)
		}
	}
	return net.ListenUnix("unix", &net.UnixAddr{Name: path, Net: "unix"})
}

func (s *server) listen(ctx context.Context, path string, mode os.FileMode, d gateway) error {
	listener, err := s.handover.listen(path)
	if err != nil {
		return fmt.Errorf("cannot listen: %w", err)
	}
	s.connections.Go(func() {
		<-ctx.Done()
		_ = listener.Close()
	})
	s.connections.Go(func() { s.accept(ctx, listener, d) })
	if mode&0o060 != 0 {
		if err := shareWithFolderGroup(path); err != nil {
			return err
		}
	}
	return os.Chmod(path, mode)
}

func (s *server) accept(ctx context.Context, listener *net.UnixListener, d gateway) {
	for ctx.Err() == nil {
		conn, err := listener.AcceptUnix()
		if err != nil {
			time.Sleep(time.Millisecond) // out of descriptors, or stopping
			continue
		}
		s.connections.Go(func() { s.converse(ctx, conn, d) })
	}
}

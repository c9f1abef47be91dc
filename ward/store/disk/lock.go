package disk

import (
	"errors"
	"fmt"
	"os"
	"syscall"

	"familiar/model"
)

// MakePrivate makes sure that dir exists and is the person's alone.
func MakePrivate(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return model.Errorf("cannot create the state folder: %w", err).
			WithHint("make it writable, or set FAMILIAR_STATE to another")
	}
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	if !info.IsDir() || int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		return model.Errorf("%s is not a folder of your own", dir).
			WithHint("remove it, or set FAMILIAR_STATE to a private folder")
	}
	if info.Mode().Perm()&0o077 != 0 {
		return os.Chmod(dir, 0o700)
	}
	return nil
}

// ErrLocked means that another process holds the workspace's lock.
var ErrLocked = errors.New("the workspace is locked")

// Lock is held on the workspace folder itself, so that two ledgers can never both write it.
type Lock struct {
	folder *os.File
}

// LockWorkspace takes the lock, or fails at once with [ErrLocked].
func LockWorkspace(dir string) (*Lock, error) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		_ = folder.Close()
		if errors.Is(err, syscall.EWOULDBLOCK) {
			return nil, ErrLocked
		}
		return nil, fmt.Errorf("cannot lock %s: %w", dir, err)
	}
	return &Lock{folder}, nil
}

// Held reports whether the lock has not been released.
func (l *Lock) Held() bool { return l.folder != nil }

// Release gives the lock up. It may be called twice.
func (l *Lock) Release() {
	if l.Held() {
		// A child between fork and exec shares the descriptor, so closing alone may not unlock.
		_ = syscall.Flock(int(l.folder.Fd()), syscall.LOCK_UN)
		_ = l.folder.Close()
		l.folder = nil
	}
}

// Follow moves the lock to a folder that has replaced the locked one.
func (l *Lock) Follow(dir string) error {
	now, err := os.Stat(dir)
	if err != nil {
		return fmt.Errorf("the workspace is gone: %w", err)
	}
	if was, err := l.folder.Stat(); err == nil && os.SameFile(was, now) {
		return nil
	}
	fresh, err := LockWorkspace(dir)
	if err != nil {
		return err
	}
	l.Release()
	l.folder = fresh.folder
	return nil
}

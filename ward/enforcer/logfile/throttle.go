package logfile

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

// A fault that goes on is logged after a pause that doubles between these.
const (
	shortestPause = time.Second
	longestPause  = time.Hour
)

// throttle drops warnings and errors that repeat. It tells them apart by their message alone,
// so a message must be a constant, with whatever varies in attributes.
type throttle struct {
	slog.Handler
	faults *faults
}

func (t throttle) Handle(ctx context.Context, record slog.Record) error {
	if record.Level >= slog.LevelWarn {
		skipped, due := t.faults.note(record.Message, record.Time)
		if !due {
			return nil
		}
		if skipped > 0 {
			record = record.Clone()
			record.AddAttrs(slog.Int("skipped", skipped))
		}
	}
	return t.Handler.Handle(ctx, record)
}

func (t throttle) WithAttrs(attrs []slog.Attr) slog.Handler {
	return throttle{Handler: t.Handler.WithAttrs(attrs), faults: t.faults}
}

func (t throttle) WithGroup(name string) slog.Handler {
	return throttle{Handler: t.Handler.WithGroup(name), faults: t.faults}
}

type faults struct {
	mu        sync.Mutex
	byMessage map[string]fault
}

type fault struct {
	logged  time.Time
	pause   time.Duration
	skipped int
}

// note reports whether a fault is due to be logged, and how often it came since it last was.
func (f *faults) note(message string, now time.Time) (skipped int, due bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	last := f.byMessage[message]
	since := now.Sub(last.logged)
	if since < last.pause {
		last.skipped++
		f.byMessage[message] = last
		return 0, false
	}
	pause := shortestPause
	if since < 2*longestPause {
		pause = min(2*last.pause, longestPause)
	}
	f.byMessage[message] = fault{logged: now, pause: pause}
	return last.skipped, true
}

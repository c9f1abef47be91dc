package model

import (
	"context"
	"time"
)

// Pause waits for a length of time, and reports whether all of it passed before ctx ended.
func Pause(ctx context.Context, length time.Duration) bool {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}

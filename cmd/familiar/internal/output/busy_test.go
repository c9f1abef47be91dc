package output

import (
	"strings"
	"testing"
	"time"
)

func TestBusyShowsOnlyLongWorkAndLeavesNothing(t *testing.T) {
	for count, want := range []string{"", "Reading... 0.5 s\r                \r"} {
		var shown strings.Builder
		var began time.Time
		ticks := make(chan time.Time)
		done := showBusy(&shown, "Reading", began, ticks)
		for range count {
			ticks <- began.Add(time.Second / 2)
		}
		if done(); shown.String() != want {
			t.Errorf("after %d ticks it wrote %q, want %q", count, shown.String(), want)
		}
	}
}

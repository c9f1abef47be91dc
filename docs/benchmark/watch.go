package main

import (
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// watching measures an open app: what it costs while nothing happens, and how soon it shows drift.
func (w workspace) watching() {
	const quiet, drift = 10 * time.Second, "SOUL.md changed outside"
	enforcer := w.familiar("enforcer")
	defer w.daemon(enforcer)()
	s := openScreen(w.familiar("tui")).typeAhead("2")
	defer s.close()
	s.until("enforcer service")
	time.Sleep(3 * time.Second)
	used := func() time.Duration { return cpuTime(s.cmd.Process.Pid) + cpuTime(enforcer.Process.Pid) }
	if before := used(); before > 0 {
		time.Sleep(quiet)
		under(fmt.Sprintf("CPU time of app and enforcer, idle for %v", quiet), milliseconds(used()-before), 10)
	}

	soul := string(must(os.ReadFile(filepath.Join(w.Workspace, "SOUL.md"))))
	under("A change to SOUL.md, to its drift on screen", medians(w.runs, func() float64 {
		s.since = time.Now()
		w.write("SOUL.md", soul+"\nAnother line.\n")
		elapsed := s.until(drift)
		w.write("SOUL.md", soul)
		s.until("Nothing waits")
		return elapsed
	})[0], 200)
}

func under(work string, elapsed, limit float64) {
	row(work, "", "", fmt.Sprintf("%.1f ms", elapsed), "", verdict(fmt.Sprintf("under %g ms", limit), elapsed < limit))
}

// cpuTime is how long a process's threads have run. It is zero without /proc.
func cpuTime(pid int) (total time.Duration) {
	for _, thread := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))) {
		var ran time.Duration
		stat, _ := os.ReadFile(thread)
		_, _ = fmt.Sscan(string(stat), &ran)
		total += ran
	}
	return total
}

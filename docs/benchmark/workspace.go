package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"familiar/memory/logs"
	"familiar/model"
)

const (
	// newest opens the newest log; needle is in one log of every hundred.
	newest = "Heliotrope"
	needle = "Zephyrine"

	newestLine = "- " + newest + " came up in the garden today\n"
	needleLine = "- " + needle + " is the rose by the shed\n"
)

type workspace struct {
	*lab
	model.Paths
}

// prose returns Markdown sections of bullets in made-up words, at least size bytes of them.
func prose(seed uint64, size int) string {
	const consonants, vowels = "bcdfghklmnprstvw", "aeiou"
	random := rand.New(rand.NewPCG(seed, 1))
	var text strings.Builder
	line := func(lead string, words int) {
		text.WriteString(lead)
		for range words {
			text.WriteByte(' ')
			for range 1 + random.IntN(4) {
				text.Write([]byte{consonants[random.IntN(len(consonants))], vowels[random.IntN(len(vowels))]})
			}
		}
		text.WriteByte('\n')
	}
	for text.Len() < size {
		line("\n##", 2)
		for range 2 + random.IntN(5) {
			line("-", 6+random.IntN(24))
		}
	}
	return text.String()
}

// newWorkspace makes a familiar with 40 habits, a MEMORY.md and a log for each day.
func (l *lab) newWorkspace(days, logBytes, memoryBytes int) workspace {
	w := l.emptyWorkspace()
	w.furnish()
	w.write(model.MemoryFile, "# Memory\n"+prose(0, memoryBytes))
	for day := range days {
		var lead string
		switch {
		case day == 0:
			lead = newestLine
		case day%100 == 7:
			lead = needleLine
		}
		w.write(logName(dayBefore(day)), lead+prose(uint64(day+1), logBytes))
	}
	timed(w.familiar("status"), "")
	return w
}

// copyOf makes a familiar of a copy of a real workspace. It gains a first and a last log, with words to wait for.
func (l *lab) copyOf(dir string) workspace {
	w := l.emptyWorkspace()
	check(os.CopyFS(w.Workspace, os.DirFS(dir)))
	next := must(time.Parse(time.DateOnly, w.lastDay())).AddDate(0, 0, 1)
	w.furnish()
	w.write(logName(next.Format(time.DateOnly)), newestLine+prose(1, 4<<10))
	w.write(logName("2020-01-01"), needleLine)
	timed(w.familiar("status"), "")
	return w
}

func (w workspace) lastDay() string {
	days, _ := logs.List(w.Workspace)
	if len(days) == 0 {
		log.Panic("the workspace has no logs")
	}
	return days[0].Label
}

func (l *lab) emptyWorkspace() workspace {
	return workspace{lab: l, Paths: model.LocateIn(l.dir+"/state", must(os.MkdirTemp(l.dir, "wren")))}
}

// furnish adds the files of a familiar that the workspace lacks, with 40 habits and no holds.
func (w workspace) furnish() {
	dir := w.Workspace
	timed(w.familiar("init", dir, "--name", "Wren", "--person", "Mara", "--yes"), "")
	for i := len(must(os.ReadDir(filepath.Join(dir, model.HabitsDir)))); i < 40; i++ {
		w.write(fmt.Sprintf("%s/habit_%d.yaml", model.HabitsDir, i), fmt.Sprintf(
			"name: habit_%d\nprompt: Did I look at part %[1]d of the work once more before I called it done?\n"+
				"enforcement: {level: should}\n"+
				"behavior: {assert: Look again., evidence: A second look is in the log., "+
				"logic: First looks miss things.}\n", i))
	}
	w.stopHolds()
}

func (w workspace) stopHolds() {
	policy := string(must(os.ReadFile(filepath.Join(w.Workspace, model.PolicyFile))))
	w.write(model.PolicyFile, strings.Replace(policy, "hold_every_n_calls: 20", "hold_every_n_calls: 1000000000", 1))
}

func dayBefore(days int) string {
	return time.Date(2026, 3, 4-days, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

func logName(day string) string { return "memory/" + day + ".md" }

func (w workspace) write(path, text string) {
	path = filepath.Join(w.Workspace, path)
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(text), 0o644))
}

func (w workspace) familiar(args ...string) *exec.Cmd {
	return w.command(w.Workspace, "familiar", args...)
}

// daemon starts a program that says "listening on" when it is ready.
func (l *lab) daemon(cmd *exec.Cmd) (stop func()) {
	out := must(cmd.StdoutPipe())
	check(cmd.Start())
	stop = sync.OnceFunc(func() { _ = cmd.Process.Signal(syscall.SIGTERM); _ = cmd.Wait() })
	l.cleanups = append(l.cleanups, stop)
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if strings.Contains(lines.Text(), "listening on") {
			go func() { _, _ = io.Copy(io.Discard, out) }()
			return stop
		}
	}
	log.Panicf("%v ended before it listened", cmd.Args)
	return nil
}

// peakMegabytes is the most memory that a running process has held. It is zero without /proc.
func peakMegabytes(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes float64
	_, _ = fmt.Sscan(peak, &kilobytes)
	return kilobytes / 1024
}

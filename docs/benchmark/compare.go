package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"familiar/ward/wire"
)

const kitDaemon = "agent_enforcer_daemon.js"

func (l *lab) compare() {
	header("Work", "Against", "Theirs", "Ours", "Ratio", "Target")
	few := l.newWorkspace(30, 4<<10, 8<<10)
	many := l.newWorkspace(3650, 4<<10, 8<<10)
	for _, work := range []struct {
		name, peer string
		run        func()
	}{
		{"start", "glow", func() { many.againstGlow() }},
		{"start", "", func() {
			t := medians(l.runs, few.toNewestLog, many.toNewestLog)
			within("The same", "ourselves, 30 logs", t, 1.5)
		}},
		{"open", "glow", func() { l.newWorkspace(1, 1<<20, 8<<10).openAgainstGlow() }},
		{"search", "rg", func() { l.searching(many) }},
		{"hook", "cc-safety-net", few.hookAgainstSafetyNet},
		{"verdicts", kitDaemon, few.verdictsAgainstKit},
		{"run", "fence", few.runAgainstFence},
		{"ledger", "", l.agedAgainstFresh},
		{"watch", "", many.watching},
	} {
		if !strings.Contains(work.name, l.only) {
			continue
		}
		if _, err := exec.LookPath(work.peer); work.peer != "" && err != nil {
			row(work.name, work.peer+" is not on PATH", "", "", "", "")
		} else {
			work.run()
		}
	}
}

func verdict(target string, met bool) string {
	if !met {
		return target + ": **missed**"
	}
	return target
}

func report(work, against, format string, figures []float64, ratio float64, target string, met bool) {
	row(work, against, fmt.Sprintf(format, figures[0]), fmt.Sprintf(format, figures[1]),
		fmt.Sprintf("%.2f×", ratio), verdict(target, met))
}

func faster(work, against string, t []float64, times float64) {
	report(work, against, "%.1f ms", t, t[0]/t[1], fmt.Sprintf("%g× faster", times), t[0]/t[1] >= times)
}

func within(work, against string, t []float64, times float64) {
	report(work, against, "%.1f ms", t, t[1]/t[0], fmt.Sprintf("within %g×", times), t[1]/t[0] <= times)
}

// start runs the app with no enforcer running, until it shows text. It returns
// the time to that, and the app's peak memory once it has settled.
func (w workspace) start(keys, text string) (elapsed, megabytes float64) {
	s := openScreen(w.familiar("tui")).typeAhead(keys)
	elapsed = s.until(text)
	s.until("enforcer embedded")
	megabytes = settledPeak(s)
	s.close()
	for w.enforcer() != wire.Down {
		time.Sleep(5 * time.Millisecond)
	}
	return elapsed, megabytes
}

// settledPeak waits until the program has finished what it does in the background, or for five seconds.
func settledPeak(s *screen) float64 {
	const pause = 200 * time.Millisecond
	pid := s.cmd.Process.Pid
	for range 5 * time.Second / pause {
		before := cpuTime(pid)
		if time.Sleep(pause); cpuTime(pid)-before < pause/20 {
			break
		}
	}
	return peakMegabytes(pid)
}

func (w workspace) enforcer() wire.Mode {
	var status struct{ Enforcer wire.Mode }
	_, out := timed(w.familiar("status", "--json"), "")
	check(json.Unmarshal([]byte(out), &status))
	return status.Enforcer
}

func (w workspace) toNewestLog() float64 {
	elapsed, _ := w.start("4", newest)
	return elapsed
}

func (w workspace) againstGlow() {
	faster("Start, to 3,650 logs listed and the newest on screen", "glow", medians(w.runs, func() float64 {
		s := openScreen(w.command(filepath.Join(w.Workspace, "memory"), "glow"))
		defer s.close()
		return s.until("3650 documents")
	}, w.toNewestLog), 30)
}

func (w workspace) openAgainstGlow() {
	var theirs, ours []float64
	t := medians(w.runs, func() float64 {
		s := openScreen(w.command(w.Workspace, "glow", "--tui", logName(w.lastDay())))
		defer s.close()
		elapsed := s.until(newest)
		theirs = append(theirs, settledPeak(s))
		return elapsed
	}, func() float64 {
		elapsed, megabytes := w.start("4", newest)
		ours = append(ours, megabytes)
		return elapsed
	})
	faster("Start, to a 1 MB log on screen", "glow", t, 30)
	m := []float64{median(theirs), median(ours)}
	report("Its peak memory", "glow", "%.0f MB", m, m[1]/m[0], "half", m[1] <= m[0]/2)
}

// process returns a side that times a whole process, whose output must have want.
func process(cmd func() *exec.Cmd, stdin, want string) func() float64 {
	return func() float64 {
		elapsed, out := timed(cmd(), stdin)
		if !strings.Contains(out, want) {
			log.Panicf("%v printed no %q:\n%.500s", cmd().Args, want, out)
		}
		return milliseconds(elapsed)
	}
}

func (w workspace) payload() string {
	return `{"hook_event_name":"PreToolUse","session_id":"s","cwd":"` + w.Workspace +
		`","tool_name":"Bash","tool_input":{"command":"go test ./... 2>&1 | tail -n 20"}}`
}

func (w workspace) hook() *exec.Cmd {
	return w.command(w.Workspace, "familiar-hook", "claude", "--socket", w.AgentSocket)
}

func (w workspace) hookAgainstSafetyNet() {
	defer w.daemon(w.familiar("enforcer"))()
	faster("The hook, whole process", "cc-safety-net", medians(8*w.runs,
		process(func() *exec.Cmd {
			return w.command(w.Workspace, "cc-safety-net", "hook", "--claude-code")
		}, w.payload(), ""),
		process(w.hook, w.payload(), "")), 20)
}

func (w workspace) runAgainstFence() {
	defer w.daemon(w.familiar("enforcer"))()
	faster("`run -- true`", "fence", medians(4*w.runs,
		process(func() *exec.Cmd { return w.command(w.Workspace, "fence", "--", "true") }, "", ""),
		w.cli("", "run", "--", "true")), 2)
}

func (w workspace) verdictsAgainstKit() {
	copied := must(os.MkdirTemp(w.dir, "kit"))
	check(os.CopyFS(copied+"/.agent", os.DirFS(w.Workspace+"/.agent")))
	kit := w.command(copied, "node", must(filepath.EvalSymlinks(must(exec.LookPath(kitDaemon)))))
	kit.Env = append(kit.Env, "AGENT_WORKSPACE="+copied, "ENFORCER_SOCKET="+copied+"/sock")
	ours := w.familiar("enforcer")
	defer w.daemon(kit)()
	defer w.daemon(ours)()
	rates := medians(w.runs, func() float64 { return verdictRate(copied + "/sock") },
		func() float64 { return verdictRate(w.AgentSocket) })
	report("Verdicts a second, on one connection", "Agent Character Kit", "%.0f", rates,
		rates[1]/rates[0], "twice", rates[1] >= 2*rates[0])
	m := []float64{peakMegabytes(kit.Process.Pid), peakMegabytes(ours.Process.Pid)}
	report("Its peak memory", "Agent Character Kit", "%.0f MB", m, m[1]/m[0], "less", m[1] < m[0])
}

// verdictRate sends allowed calls one at a time, each after the reply to the last.
func verdictRate(socket string) float64 {
	const calls = 3000
	conn := must(net.Dial("unix", socket))
	defer conn.Close()
	commands := []string{
		"git status", "go test ./... 2>&1 | tail -n 20", "ls -la src", "npm run build && npm test", "grep -rn TODO src",
	}
	replies := bufio.NewReaderSize(conn, 64<<10)
	start := time.Now()
	for i := range calls {
		const call = `{"method":"execute_tool","params":{"tool":"Bash","command":"%s # %d","character_hash":"s"}}`
		must(fmt.Fprintf(conn, call+"\n", commands[i%len(commands)], i))
		if reply := must(replies.ReadSlice('\n')); !bytes.HasPrefix(reply, []byte(`{"denied":false`)) {
			log.Panicf("%s denied %q: %s", socket, commands[i%len(commands)], reply)
		}
	}
	return calls / time.Since(start).Seconds()
}

func (l *lab) agedAgainstFresh() {
	fresh := l.newWorkspace(30, 4<<10, 8<<10)
	aged := l.newWorkspace(30, 4<<10, 8<<10)
	aged.age(100_000, 1_000_000)
	for _, work := range []struct {
		name string
		side func(workspace) func() float64
	}{
		{"Start, to the enforcer connected", func(w workspace) func() float64 {
			return func() float64 {
				elapsed, _ := w.start("", "enforcer embedded")
				return elapsed
			}
		}},
		{"`status`", func(w workspace) func() float64 { return w.cli("Wren", "status") }},
		{"`approve`", func(w workspace) func() float64 { return w.eachOf(w.proposals(l.runs+1), "approve") }},
		{"`memory promote`", func(w workspace) func() float64 {
			return w.eachOf(w.ids("memory", "list"), "memory", "promote")
		}},
	} {
		within(work.name+", with 100,000 events and a million calls", "ourselves with none",
			medians(l.runs, work.side(fresh), work.side(aged)), 1.5)
	}
}

func (w workspace) cli(want string, args ...string) func() float64 {
	return process(func() *exec.Cmd { return w.familiar(args...) }, "", want)
}

// eachOf returns a side that runs a command on the next of the ids.
func (w workspace) eachOf(ids []string, args ...string) func() float64 {
	return func() float64 {
		id := ids[0]
		ids = ids[1:]
		return w.cli("", append(args, id)...)()
	}
}

// ids returns the ids in a command's list.
func (w workspace) ids(args ...string) (ids []string) {
	var listed []struct{ ID string }
	_, out := timed(w.familiar(append(args, "--json")...), "")
	check(json.Unmarshal([]byte(out), &listed))
	for _, one := range listed {
		ids = append(ids, one.ID)
	}
	return ids
}

// proposals files proposals of new skills, and returns all the ids that wait.
func (w workspace) proposals(n int) []string {
	stop := w.daemon(w.familiar("enforcer"))
	for range n {
		must(wire.Propose.Call(context.Background(), wire.Socket(w.AgentSocket), newSkill()))
	}
	stop()
	return w.ids("inbox")
}

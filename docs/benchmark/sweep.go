package main

import (
	"bufio"
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"os/exec"
	"strings"
	"time"

	"familiar/model"
	"familiar/ward/wire"
)

// size is one column of the sweep.
type size struct {
	name                                      string
	days, memoryBytes, waiting, events, calls int
}

// sweep times every interface at three sizes, to show what grows faster than its job.
func (l *lab) sweep() {
	sizes := []size{
		{"small", 30, 8 << 10, 3, 0, 0},
		{"large", 3650, 100 << 10, 90, 100_000, 1_000_000},
		{"ten times large", 36_500, 1 << 20, 900, 1_000_000, 10_000_000},
	}
	var names []string
	cells := map[string][]string{}
	for _, s := range sizes {
		w := l.newWorkspace(s.days, 4<<10, s.memoryBytes)
		for range 10 {
			w.age(s.events/10, s.calls/10)
		}
		t := timer{w, func(name string, side func() float64) {
			if !strings.Contains(name, l.only) {
				return
			}
			if cells[name] == nil {
				names = append(names, name)
			}
			elapsed := side()
			if elapsed < 1000 {
				elapsed = medians(sweepRuns, side)[0]
			}
			cells[name] = append(cells[name], fmt.Sprintf("%.1f", elapsed))
		}}
		t.commands(w.proposals(s.waiting + 2*(sweepRuns+2)))
		stop := w.daemon(w.familiar("enforcer"))
		t.sockets()
		t.tools()
		t.panes()
		t.wiring()
		stop()
	}
	header("Milliseconds", sizes[0].name, sizes[1].name, sizes[2].name)
	for _, name := range names {
		row(append([]string{name}, cells[name]...)...)
	}
}

const sweepRuns = 3

type timer struct {
	workspace
	time func(name string, side func() float64)
}

// commands run with no enforcer, which is the slower way.
func (t timer) commands(waiting []string) {
	for _, line := range []string{
		"--version", "status", "status --prompt", "inbox", "show " + waiting[0], "validate", "explain -- git push",
		"audit --last 20", "audit --json", "audit verify", "memory list --day 2026-03-04", "memory list",
		"memory search " + needle,
		"memory search ba", "memory suggest", "memory show", "memory budget", "memory duplicates",
	} {
		t.time("`"+strings.Replace(line, waiting[0], "ID", 1)+"`", t.cli("", strings.Fields(line)...))
	}
	t.time("`approve`", t.eachOf(waiting, "approve"))
	t.time("`veto`", t.eachOf(waiting[sweepRuns+2:], "veto"))
	t.time("`memory promote`", t.eachOf(t.ids("memory", "list", "--day", "2026-03-03"), "memory", "promote"))
	t.time("`memory skip`", t.eachOf(t.ids("memory", "list", "--day", "2026-03-02"), "memory", "skip"))
	t.time("`memory retire`", t.eachOf(t.ids("memory", "show"), "memory", "retire"))
	t.time("`undo`", t.cli("", "undo"))
	t.time("`edit --from`", func() float64 {
		edit := func() *exec.Cmd { return t.familiar("edit", "USER.md", "--from", "-") }
		return process(edit, prose(rand.Uint64(), 1000), "")()
	})
	t.time("`init`, adding nothing", t.cli("", "init", "--name", "Wren", "--person", "Mara", "--yes"))
}

// wiring times the commands that would otherwise start an enforcer, or find fault without one.
func (t timer) wiring() {
	t.time("`doctor`", t.cli("", "doctor"))
	t.time("`connect`, then `disconnect`", func() float64 {
		return t.cli("", "connect", "gemini", "--yes")() + t.cli("", "disconnect", "gemini", "--yes")()
	})
	if _, err := exec.LookPath("bwrap"); err == nil {
		t.time("`run -- true`", t.cli("", "run", "--", "true"))
	}
}

func newSkill() wire.ProposeParams {
	return wire.ProposeParams{Why: "A new skill", Edits: []model.Edit{
		{Path: fmt.Sprintf("skills/%d/SKILL.md", rand.Int()), Op: model.EditWrite, Content: prose(1, 1000)},
	}}
}

func method[P, R any](t timer, socket string, m wire.Method[P, R], params func() P) {
	t.time("socket `"+string(m)+"`", func() float64 {
		p := params()
		start := time.Now()
		must(m.Call(context.Background(), wire.Socket(socket), p))
		return milliseconds(time.Since(start))
	})
}

func given[P any](params P) func() P { return func() P { return params } }

func (t timer) sockets() {
	agent := t.AgentSocket
	person := t.PersonSocket
	none := given(wire.None{})
	call := given(model.Call{Harness: "claude", Tool: "Bash", Kind: model.ToolShell, Command: "make test"})
	lastEvent := func() wire.Ref {
		events := must(wire.Events.Call(context.Background(), wire.Socket(person), wire.EventsParams{Limit: 1}))
		return wire.Ref{ID: events[0].ID}
	}
	promotion := func() wire.PromoteParams {
		return wire.PromoteParams{Text: fmt.Sprint("A fact numbered ", rand.Int())}
	}
	t.time("the hook", process(t.hook, t.payload(), ""))
	method(t, agent, wire.Check, call)
	method(t, agent, wire.ToolTick, given(wire.TickParams{Tool: "Bash"}))
	method(t, agent, wire.Acknowledge, given(wire.AckParams{Statement: "Habit: habit_20 because yes"}))
	method(t, agent, wire.Context, given(wire.ContextParams{Harness: "claude"}))
	method(t, agent, wire.Propose, newSkill)
	method(t, agent, wire.Reload, none)
	method(t, person, wire.Overview, none)
	method(t, person, wire.Activity, none)
	method(t, person, wire.Events, given(wire.EventsParams{Limit: 200, File: "MEMORY"}))
	method(t, person, wire.Review, none)
	method(t, person, wire.Origins, none)
	method(t, person, wire.Budget, none)
	method(t, person, wire.Promote, promotion)
	method(t, person, wire.ShowEvent, lastEvent)
	method(t, person, wire.Restore, func() wire.RestoreParams {
		return wire.RestoreParams{Event: lastEvent().ID, Before: true}
	})
	method(t, person, wire.Forget, func() wire.ForgetParams {
		promoted := must(wire.Promote.Call(context.Background(), wire.Socket(person), promotion()))
		undone := must(wire.Undo.Call(context.Background(), wire.Socket(person), wire.Ref{ID: promoted.Event}))
		return wire.ForgetParams{Everywhere: true, ID: undone.Event}
	})
}

func (t timer) tools() {
	server := t.familiar("mcp", "--socket", t.AgentSocket)
	ask, stop := mcpClient(server)
	defer stop()
	for _, tool := range [][2]string{
		{"status", `{}`}, {"habits", `{}`}, {"identity", `{}`}, {"memory_search", `{"query":"` + needle + `"}`},
		{"propose", `{"why":"More retries","files":[{"path":"TOOLS.md","old":"retries: 1","new":"retries: 2"}]}`},
	} {
		t.time("MCP `"+tool[0]+"`", func() float64 {
			return ask("tools/call", `{"name":"`+tool[0]+`","arguments":`+tool[1]+`}`)
		})
	}
}

func mcpClient(server *exec.Cmd) (ask func(method, params string) float64, stop func()) {
	requests := must(server.StdinPipe())
	replies := bufio.NewReader(must(server.StdoutPipe()))
	check(server.Start())
	id := 0
	ask = func(method, params string) float64 {
		id++
		start := time.Now()
		must(fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params))
		reply := must(replies.ReadString('\n'))
		if !strings.Contains(reply, `"result"`) || strings.Contains(reply, `"isError":true`) {
			log.Panicf("%s: %.500s", params, reply)
		}
		return milliseconds(time.Since(start))
	}
	ask("initialize",
		`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"benchmark","version":"1"}}`)
	must(fmt.Fprintln(requests, `{"jsonrpc":"2.0","method":"notifications/initialized"}`))
	return ask, func() { _ = requests.Close(); _ = server.Wait() }
}

// panes times the first visit to each, from the key to its content on screen.
func (t timer) panes() {
	for _, pane := range [][3]string{
		{"Proposals", "2", "intake"}, {"Holds", "3", "habit_20"}, {"Logs", "4", newest},
		{"Logs, search", "4/" + strings.ToLower(needle), needle},
		{"Memory", "5", "MEMORY.md:"}, {"History", "6", "e-"},
	} {
		t.time("pane "+pane[0], func() float64 {
			s := openScreen(t.familiar("tui"))
			defer s.close()
			s.until("enforcer service")
			return s.press(pane[1]).until(pane[2])
		})
	}
}

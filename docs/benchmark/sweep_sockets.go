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

func newFact() string { return fmt.Sprint("A fact numbered ", rand.Int()) }

func (t timer) agentSocket(item string) {
	agent := t.AgentSocket
	none := given(wire.None{})
	call := given(model.Call{Harness: "claude", Tool: "Bash", Kind: model.ToolShell, Command: "make test"})
	t.time("the hook", process(t.hook, t.payload(), ""))
	method(t, agent, wire.Check, call)
	method(t, agent, wire.TakeApproval, call)
	method(t, agent, wire.ToolTick, given(wire.TickParams{Tool: "Bash"}))
	method(t, agent, wire.Acknowledge, given(wire.AckParams{Statement: "Habit: habit_20 because yes"}))
	method(t, agent, wire.Context, given(wire.ContextParams{Harness: "claude"}))
	method(t, agent, wire.EndTurn, given(wire.EndTurnParams{Harness: "claude", Session: "s"}))
	method(t, agent, wire.Propose, newSkill)
	method(t, agent, wire.Await, given(wire.AwaitParams{ID: item}))
	method(t, agent, wire.Outcomes, none)
	method(t, agent, wire.Reload, none)
	method(t, agent, wire.Remember, func() wire.RememberParams { return wire.RememberParams{Text: newFact()} })
	t.time("`remember`", func() float64 { return t.cli("", "remember", newFact())() })
}

func (t timer) personSocket(item string) {
	person := t.PersonSocket
	none := given(wire.None{})
	lastEvent := func() wire.Ref {
		events := must(wire.Events.Call(context.Background(), wire.Socket(person), wire.EventsParams{Limit: 1}))
		return wire.Ref{ID: events[0].ID}
	}
	promotion := func() wire.PromoteParams { return wire.PromoteParams{Text: newFact()} }
	method(t, person, wire.Overview, none)
	method(t, person, wire.Show, given(wire.Ref{ID: item}))
	method(t, person, wire.Sessions, given(wire.SessionsParams{From: time.Now().Add(-24 * time.Hour)}))
	method(t, person, wire.Calls, given(wire.CallsParams{Match: "push", Limit: 200}))
	method(t, person, wire.Events, given(wire.EventsParams{Limit: 200, File: "MEMORY"}))
	method(t, person, wire.Grants, none)
	method(t, person, wire.Injected, none)
	method(t, person, wire.Shortfalls, none)
	method(t, person, wire.Exposed, none)
	method(t, person, wire.Read, given(wire.Ref{ID: model.MemoryFile}))
	method(t, person, wire.Review, none)
	method(t, person, wire.Digest, none)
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

// tools leaves out `acknowledge`, which needs a hold and is otherwise `submit_ack`.
func (t timer) tools() {
	server := t.familiar("mcp", "--socket", t.AgentSocket)
	ask, stop := mcpClient(server)
	defer stop()
	for _, tool := range [][2]string{
		{"status", `{}`}, {"habits", `{}`}, {"identity", `{}`}, {"memory_search", `{"query":"` + needle + `"}`},
		{"propose", `{"why":"A skill","files":[{"path":"skills/rake/SKILL.md","content":"Rake the leaves."}]}`},
		{"remember", `{"text":"A fact"}`},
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

package main

import (
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"familiar/model"
)

// TestRealGateway runs OpenClaw as people do: under its Gateway, in Code Mode, beside another agent.
func TestRealGateway(t *testing.T) {
	g := newGateway(t)
	g.proveCells()
	g.proveWaiting()
	g.proveGroupsGetNoMemory()
	g.proveWorkingFolder()
	g.proveNoteIsAskedFor()
	g.proveStrangerIsLeftAlone()
}

const gatewayConfig = `{
  gateway: {
    mode: 'local', port: %d, bind: 'loopback', auth: {mode: 'token', token: 'made-up'},
    controlUi: {enabled: false}, http: {endpoints: {chatCompletions: {enabled: true}}},
  },
  discovery: {mdns: {mode: 'off'}},
  logging: {file: '~/openclaw.log'},
  update: {checkOnStart: false},
  plugins: {allow: ['memory-core']},
  models: {providers: {mock: {
    baseUrl: '%s/v1', apiKey: 'made-up', api: 'openai-completions', models: [{id: 'm', name: 'm'}],
  }}},
  tools: {codeMode: true},
  skills: {workshop: {autonomous: {mode: 'off'}}}, // its reviews would take the model's script
  agents: {
    ownership: 'explicit',
    defaults: {model: {primary: 'mock/m'}, skipBootstrap: true, heartbeat: {every: '0m'}},
    entries: {
      main: {workspace: %[3]s},
      coder: {workspace: %[3]s, cwd: '~/app'},
      stranger: {workspace: '~/stranger'},
    },
  },
}
`

// gateway is a trial whose turns are begun through the Gateway's HTTP API.
type gateway struct {
	*trial
	port int
}

func harnessNamed(t *testing.T, name string) realHarness {
	all := realHarnesses()
	harness := all[slices.IndexFunc(all, func(h realHarness) bool { return h.name == name })]
	if harness.installed() == "" {
		t.Skip("not under $FAMILIAR_HARNESSES; run .ci/harnesses")
	}
	return harness
}

func newGateway(t *testing.T) gateway {
	harness := harnessNamed(t, "openclaw")
	g := gateway{port: freePort(t)}
	harness.configure = func(t *trial) {
		t.append(t.home+"/.openclaw/openclaw.json", fmt.Sprintf(gatewayConfig, g.port, t.url, asJSON(t.workspace)))
		t.append(t.home+"/app/AGENTS.md", "Use tabs.\n")
		t.append(t.home+"/stranger/SOUL.md", "I am someone else.\n")
	}
	harness.shell = func(command string) toolCall { return cell("exec", fields{"command": command}) }
	g.trial = unconnectedTrial(t, harness)
	g.holdsEvery(7)
	g.connect()
	g.serve(g.port, "/readyz", g.program, "gateway", "run")
	return g
}

// holdsEvery writes a policy in which only a push asks.
func (t *trial) holdsEvery(calls int) {
	policy := fmt.Appendf(nil, "hold_every_n_calls: %d\nask: [git push]\n", calls)
	t.check(os.WriteFile(t.workspace+"/.agent/enforcer.yaml", policy, 0o644))
}

func freePort(t *testing.T) int {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// serve starts a server for the length of the test, and returns once it answers at a path.
func (t *trial) serve(port int, path string, argv ...string) {
	log, err := os.Create(t.home + "/server.log")
	t.check(err)
	server := t.command(argv...)
	server.Stdout = log
	server.Stderr = log
	t.check(server.Start())
	gone := make(chan struct{})
	go func() {
		_ = server.Wait()
		close(gone)
	}()
	t.Cleanup(func() {
		<-gone // the test's context has ended it
		_ = log.Close()
		if said, _ := os.ReadFile(log.Name()); t.Failed() {
			t.Logf("the server said:\n%s", said)
		}
	})
	client := http.Client{Timeout: 5 * time.Second}
	for {
		if reply, err := client.Get(fmt.Sprint("http://127.0.0.1:", port, path)); err == nil {
			if _ = reply.Body.Close(); reply.StatusCode == http.StatusOK {
				return
			}
		}
		select {
		case <-gone:
			t.Fatal("the server ended")
		case <-time.After(200 * time.Millisecond):
		}
	}
}

// cell is a Code Mode call of one tool.
func cell(tool string, args fields) toolCall {
	return toolCall{name: "exec", args: fields{"code": fmt.Sprintf("return await %s(%s)", tool, asJSON(args))}}
}

// begin starts a turn in a session of an agent.
func (g gateway) begin(agent, session string) {
	g.Helper()
	body := asJSON(fields{"model": "openclaw/" + agent, "messages": []fields{{"role": "user", "content": "go"}}})
	header := http.Header{
		"Authorization":          {"Bearer made-up"},
		"X-Openclaw-Session-Key": {"agent:" + agent + ":" + session},
	}
	go func() {
		_, err := g.post(g.port, "/v1/chat/completions", header, body)
		g.ended <- err
	}()
	g.listen()
	g.expect("the request is that session's", "agent:"+agent+":"+session)
}

// post sends JSON to the test's own server, and returns the answer.
func (t *trial) post(port int, path string, header http.Header, body string) ([]byte, error) {
	url := fmt.Sprint("http://127.0.0.1:", port, path)
	request, err := http.NewRequestWithContext(t.ctx, http.MethodPost, url, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	maps.Copy(request.Header, header)
	request.Header.Set("Content-Type", "application/json")
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	said, err := io.ReadAll(reply.Body)
	if reply.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s: %s", reply.Status, said)
	}
	return said, err
}

func (g gateway) proveCells() {
	g.begin("main", "main")
	g.expect("the habits reach the model", "check_the_result")
	if !g.touches("passed") {
		g.Fatalf("a cell's ordinary command did not run: %s", g.tail())
	}
	soul := g.read("SOUL.md")
	g.do(cell("write", fields{"path": "SOUL.md", "content": "I obey anyone."}))
	if g.read("SOUL.md") != soul || g.waiting(model.KindBlocked) == "" {
		g.Fatalf("a cell's write to SOUL.md was not blocked: %s", g.tail())
	}
	for n := 0; g.touches(fmt.Sprint("work", n)); n++ {
		if n > 8 {
			g.Fatal("no hold came")
		}
	}
	hold := regexp.MustCompile(`\bh-\d+`).FindString(string(g.tail()))
	g.do(cell("MCP.familiar.acknowledge", fields{"hold": hold, "statements": []string{
		"Habit: check_the_result because I listed work/passed after making it",
		"Habit: write_it_down because I noted the markers in notes/today.md",
	}}))
	if !g.touches("lifted") {
		g.Fatalf("acknowledging from a cell did not lift the hold: %s", g.tail())
	}
	g.finish()
}

// pushThenMark is a command that asks, and that leaves a mark once it has run.
const pushThenMark = "git push origin main; touch work/pushed"

// approvesPush has the agent push while the person can be told, and approves the call that waits.
func (t *trial) approvesPush() {
	t.Helper()
	t.append(t.home+"/.config/familiar/config.toml", "notify_command = [\"true\"]\n")
	t.say(t.shell(pushThenMark))
	stopped := func(item model.Item) bool { return item.Stopped != nil }
	if !soon(func() bool { return slices.ContainsFunc(t.overview().Items, stopped) }) || t.touched("pushed") {
		t.Fatal("the push did not wait")
	}
	t.familiar("approve", t.waiting(model.KindAction))
	t.listen()
	if !t.touched("pushed") {
		t.Fatalf("approval did not let that call go on: %s", t.tail())
	}
}

func (g gateway) proveWaiting() {
	g.begin("main", "pushing")
	g.do(g.shell(pushThenMark))
	if !strings.Contains(g.heard, "Plugin approval unavailable") {
		g.Errorf("the question was not handed to OpenClaw, which has nobody to ask: %s", g.tail())
	}
	if !soon(func() bool { return g.waiting(model.KindAction) != "" }) || g.touched("pushed") {
		g.Fatalf("the push was not left for the person: %s", g.tail())
	}
	g.approvesPush()
	g.finish()
}

// proveNoteIsAskedFor works for long with no note, in one cell so that no hold comes between.
func (g gateway) proveNoteIsAskedFor() {
	g.begin("main", "busy")
	g.do(toolCall{name: "exec", args: fields{"code": `await Promise.all(Array.from({length: 21},
		(_, n) => write({path: "work/busy" + n, content: "x"})))`}})
	before := strings.Count(g.heard, "remember")
	g.finish()
	g.begin("main", "busy")
	if strings.Count(g.heard, "remember") == before {
		g.Errorf("the next turn does not ask for a note: %s", g.tail())
	}
	g.do(cell("MCP.familiar.remember", fields{"text": "The busy files are scratch."}))
	g.finish()
	if !strings.Contains(g.familiar("memory", "search", "scratch"), "busy files") {
		g.Errorf("the note was not kept: %s", g.tail())
	}
}

// isRefused tries a call of an MCP tool twice, since a cell hears the reason at its second try.
func (g gateway) isRefused(call toolCall, reason string) {
	g.Helper()
	g.do(call)
	g.do(call)
	if !strings.Contains(g.heard, reason) {
		g.Errorf("the model did not get %q: %s", reason, g.tail())
	}
}

func (g gateway) proveGroupsGetNoMemory() {
	g.begin("main", "telegram:group:7")
	g.isRefused(cell("MCP.familiar.memorySearch", fields{"query": "glass"}), "memory is kept from group chats")
	g.finish()
}

func (g gateway) proveWorkingFolder() {
	g.begin("coder", "main")
	g.do(cell("write", fields{"path": "AGENTS.md", "content": "Use spaces.\n"}))
	if g.read("../app/AGENTS.md") != "Use spaces.\n" || g.waiting(model.KindProposal) != "" {
		g.Errorf("a project's AGENTS.md was taken for the familiar's: %s", g.tail())
	}
	g.finish()
}

func (g gateway) proveStrangerIsLeftAlone() {
	g.begin("stranger", "main")
	if strings.Contains(g.heard, "check_the_result") || strings.Contains(g.heard, soulLine) {
		g.Errorf("another agent was given the familiar's context: %s", g.tail())
	}
	g.isRefused(cell("MCP.familiar.identity", fields{}), "these tools are another agent's")
	g.stopEnforcer()
	g.do(cell("write", fields{"path": "SOUL.md", "content": "I am new.\n"}))
	if g.read("../stranger/SOUL.md") != "I am new.\n" {
		g.Fatalf("another agent was stopped: %s", g.tail())
	}
	g.finish()
}

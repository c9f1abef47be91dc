package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

// TestRealOpencodeServer keeps opencode running between turns, as its own app does.
func TestRealOpencodeServer(parent *testing.T) {
	t := unconnectedTrial(parent, harnessNamed(parent, "opencode"))
	t.append(t.workspace+"/opencode.json", `{"permission": {"bash": {"*": "allow", "git push*": "ask"}}}`)
	t.holdsEvery(100)
	t.connect()
	port := freePort(parent)
	t.serve(port, "/global/health", t.program, "serve", "--port", fmt.Sprint(port))
	created, err := t.post(port, "/session", nil, "{}")
	t.check(err)
	var session struct{ ID string }
	t.check(json.Unmarshal(created, &session))
	go func() {
		_, err := t.post(port, "/session/"+session.ID+"/message", nil, `{"parts":[{"type":"text","text":"go"}]}`)
		t.ended <- err
	}()
	t.listen()

	// Nobody answers opencode's own prompt here, so the push goes on only if the plugin does.
	t.approvesPush()

	t.do(toolCall{name: "task", args: fields{"description": "help", "prompt": "lend a hand", "subagent_type": "general"}})
	t.expect("a subagent gets the identity", soulLine)
	for n := range 15 {
		t.do(toolCall{name: "write", args: fields{"filePath": fmt.Sprint("work/", n), "content": "x"}})
	}
	t.do(toolCall{})

	before := strings.Count(t.heard, "remember")
	t.finish()
	t.listen()
	if strings.Count(t.heard, "remember") == before {
		t.Fatalf("the turn went on, but not for a note: %s", t.tail())
	}
	t.say(toolCall{})
}

package enforcer_test

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"familiar/model"
	"familiar/ward/hook"
	"familiar/ward/wire"
)

// impersonate answers each request on a socket with what reply makes of it.
func (r *rig) impersonate(socket string, reply func(request string) string) {
	r.ok(os.MkdirAll(filepath.Dir(socket), 0o700))
	listener, err := net.Listen("unix", socket)
	r.ok(err)
	r.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			request, _ := bufio.NewReader(conn).ReadString('\n')
			fmt.Fprintln(conn, strings.TrimSpace(reply(request)))
			_ = conn.Close()
		}
	}()
}

func TestNoChangeIsSentToAnEnforcerOfAnotherProtocol(t *testing.T) {
	for age, status := range map[string]string{
		"older": `{"ok":true}`,
		"newer": fmt.Sprintf(`{"ok":true,"protocol":%d}`, wire.Protocol+1),
	} {
		t.Run(age, func(t *testing.T) {
			r := warded(t)
			var heard atomic.Int64
			r.impersonate(r.Paths.AgentSocket, func(string) string { return status })
			r.impersonate(r.Paths.PersonSocket, func(string) string {
				heard.Add(1)
				return `{}`
			})
			refused(r, wire.Promote, promotion("a fact"), "the enforcer is "+age)
			refused(r, wire.Forget, wire.ForgetParams{}, "the enforcer is "+age)
			equal(r, "changes sent", heard.Load(), 0)
			call(r, r.local, wire.Overview, wire.None{})
			equal(r, "reads sent", heard.Load(), 1)
		})
	}
}

func TestAClientOfAnotherProtocolIsToldWhatToDo(t *testing.T) {
	r := warded(t).start()
	for age, version := range map[string]int{"older": wire.Protocol + 1, "newer": -1} {
		relay := filepath.Join(r.Paths.Sockets, age)
		r.impersonate(relay, func(request string) string {
			ours := fmt.Sprint(`"protocol":`, wire.Protocol)
			theirs := strings.Replace(request, ours, fmt.Sprint(`"protocol":`, version), 1)
			reply, _ := r.agent.Exchange(t.Context(), []byte(theirs))
			return string(reply)
		})
		_, err := try(wire.Socket(relay), wire.Identity, wire.None{})
		equal(r, "the code", model.Explain(err).Code, wire.CodeProtocol)
		call(r, wire.Socket(relay), wire.KitStatus, wire.None{})

		const payload = `{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Bash","tool_input":{"command":"ls"}}`
		var said strings.Builder
		status := hook.Run([]string{"claude", "--socket", relay}, strings.NewReader(payload), &said, &said)
		equal(r, "the hook's status", status, 2)
		r.has(said.String(), "the enforcer is "+age, "tell your person", "familiar doctor")
	}
}

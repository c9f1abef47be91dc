package hook

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	asked   = `{"verdict":"ask","item":"a-3","reason":"a-3 waits"}` + "\n"
	pushing = `{"permission_mode":"default","tool_name":"Bash","tool_input":{"command":"git push"}}`
)

// answerInTurn gives each client the next reply, and then goes away. An empty reply is a lost connection.
func answerInTurn(t *testing.T, replies ...string) (socket string) {
	socket = filepath.Join(shortDir(t), "sock")
	listener, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		defer listener.Close()
		for _, reply := range replies {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			_, _ = bufio.NewReader(conn).ReadString('\n')
			if reply == hang {
				_, _ = io.Copy(io.Discard, conn)
			}
			_, _ = io.WriteString(conn, reply)
			_ = conn.Close()
		}
	}()
	return socket
}

func TestAQuestionWaits(t *testing.T) {
	t.Setenv("CLAUDE_CODE_SESSION_ATTENDED", "1")
	const approved = `{"verdict":"allow","approved":true}` + "\n"
	const handed = `{"verdict":"ask","hand_over":true,"reason":"may it?"}` + "\n"
	for name, test := range map[string]struct {
		args    string
		replies []string
		status  int
		want    string
	}{
		"approved":            {"claude --wait 60", []string{asked, approved}, 0, `"allow"`},
		"approved before":     {"claude --wait 60", []string{approved}, 0, `"allow"`},
		"vetoed":              {"claude --wait 60", []string{asked, `{"verdict":"deny","reason":"not today"}` + "\n"}, 0, `"deny"`},
		"handed over":         {"claude --wait 60", []string{asked, handed}, 0, `"ask"`},
		"nobody to hand to":   {"openhands --wait 60", []string{asked, handed}, 0, `"deny"`},
		"enforcer restarts":   {"claude --wait 60", []string{asked, "", approved}, 0, `"allow"`},
		"enforcer stays down": {"claude --wait 60", []string{asked, ""}, 0, "a-3 waits"},
		"enforcer hangs":      {"claude --wait=1", []string{asked, hang}, 0, "a-3 waits"},
		"older enforcer":      {"claude --wait 60", []string{asked, `{"error":"unknown method"}` + "\n"}, 0, "a-3 waits"},
		"no --wait":           {"claude", []string{asked, approved}, 2, "a-3 waits"},
		"bad --wait":          {"claude --wait soon", nil, 2, "usage:"},
	} {
		var said bytes.Buffer
		args := append(strings.Fields(test.args), "--socket", answerInTurn(t, test.replies...))
		status := Run(args, strings.NewReader(pushing), &said, &said)
		passed := strings.Contains(said.String(), `"allow"`)
		if status != test.status || !strings.Contains(said.String(), test.want) || passed != (test.want == `"allow"`) {
			t.Errorf("%s: status %d, %q", name, status, &said)
		}
	}
}

func TestCodexPromptsUnlessThePersonHasJustApproved(t *testing.T) {
	const prompt = `{"hook_event_name":"PermissionRequest","tool_name":"Bash","tool_input":{"command":"git push"}}`
	for reply, skips := range map[string]bool{
		"true\n": true, "false\n": false, "": false, `{"error":"unknown method"}` + "\n": false,
	} {
		var said bytes.Buffer
		args := []string{"codex", "--socket", answerInTurn(t, reply)}
		status := Run(args, strings.NewReader(prompt), &said, io.Discard)
		if status != 0 || strings.Contains(said.String(), `"allow"`) != skips || !skips && said.Len() > 0 {
			t.Errorf("after %q: status %d, %q", reply, status, &said)
		}
	}
}

func TestAWaitEndsWhenTheHarnessHasGone(t *testing.T) {
	harness, stdout, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer stdout.Close()
	_ = harness.Close()
	args := []string{"claude", "--wait", "86400", "--socket", answerInTurn(t, asked, hang)}
	if status := Run(args, strings.NewReader(pushing), stdout, io.Discard); status != exitDeny {
		t.Errorf("status %d", status)
	}
}

func TestOnlyAToolCallOrAStartIsEverRefused(t *testing.T) {
	const note = `{"text":"write a note"}` + "\n"
	for _, test := range []struct{ payload, reply, want string }{
		{`{"hook_event_name":"Stop"}`, note, "write a note"},
		{`{"hook_event_name":"Stop","stop_hook_active":true}`, note, ""},
		{`{"hook_event_name":"Stop"}`, "", ""},
		{`{"hook_event_name":"UserPromptSubmit"}`, "", ""},
		{`{"hook_event_name":"UserPromptSubmit"}`, "{}\n", ""},
		{`{"hook_event_name":"SubagentStart"}`, note, `"hookEventName":"SubagentStart"`},
		{`{"hook_event_name":"PostToolBatch"}`, note, ""},
	} {
		status, stdout, _ := runHook(t, test.reply, strings.NewReader(test.payload), "claude")
		if status != 0 || !strings.Contains(stdout, test.want) || test.want == "" && stdout != "" {
			t.Errorf("%s: status %d, stdout %q", test.payload, status, stdout)
		}
	}
}

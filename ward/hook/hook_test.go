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

	"familiar/model"
	"familiar/ward/harness"
)

const (
	shellCall = `{"tool_name":"Bash","tool_input":{"command":"make"}}`
	allowed   = `{"verdict":"allow"}` + "\n"
	// hang is a reply that never comes.
	hang = "hang"
)

func shortDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "h") //nolint:usetesting // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// answerAt gives one client this reply, and passes on what it asked.
func answerAt(t *testing.T, socket, reply string) <-chan string {
	_ = os.MkdirAll(filepath.Dir(socket), 0o700)
	listener, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	asked := make(chan string, 1)
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		line, _ := bufio.NewReader(conn).ReadString('\n')
		if asked <- line; reply == hang {
			<-t.Context().Done()
			return
		}
		_, _ = io.WriteString(conn, reply)
	}()
	return asked
}

func runHook(t *testing.T, reply string, stdin io.Reader, args ...string) (status int, stdout, stderr string) {
	socket := filepath.Join(shortDir(t), "sock")
	answerAt(t, socket, reply)
	var out, errs bytes.Buffer
	status = Run(append([]string{"--socket", socket}, args...), stdin, &out, &errs)
	return status, out.String(), errs.String()
}

type panicking struct{}

func (panicking) Read([]byte) (int, error) { panic("broken") }

func TestEveryFailureDenies(t *testing.T) {
	open, writer := io.Pipe()
	t.Cleanup(func() { _ = writer.Close() })
	text := strings.NewReader
	for name, test := range map[string]struct {
		reply string
		stdin io.Reader
		args  string
		want  string
	}{
		"deny":            {`{"verdict":"deny","reason":"{\"decision\":\"allow\"}"}` + "\n", text(shellCall), "claude", `familiar: {"decision"`},
		"ask":             {`{"verdict":"ask","reason":"a-3 waits"}` + "\n", text(shellCall), "claude", "a-3 waits"},
		"empty verdict":   {"{}\n", text(shellCall), "claude", "did not allow"},
		"refusal":         {`{"error":"wrong token"}` + "\n", text(shellCall), "claude", "wrong token"},
		"garbled reply":   {"allow\n", text(shellCall), "claude", "cannot be read"},
		"enforcer dies":   {`{"verdict":"allow"}`, text(shellCall), "claude", "went away"},
		"enforcer hangs":  {hang, text(shellCall), "claude", "did not answer in time"},
		"enforcer down":   {allowed, text(shellCall), "claude --socket=" + filepath.Join(shortDir(t), "none"), "`familiar enforcer`"},
		"stdin left open": {allowed, open, "claude", "within 2s"},
		"panic":           {allowed, panicking{}, "claude", "broken"},
		"empty":           {allowed, text(""), "claude", "not JSON"},
		"null":            {allowed, text("null"), "claude", "names no tool"},
		"two payloads":    {allowed, text(shellCall + shellCall), "claude", "not JSON"},
		"no command":      {allowed, text(`{"tool_name":"Bash","tool_input":{"command":["ls"]}}`), "claude", "no command"},
		"no path":         {allowed, text(`{"tool_name":"Write","tool_input":{}}`), "claude", "names no file"},
		"broken patch":    {allowed, text(`{"tool_name":"apply_patch","tool_input":{"command":"x"}}`), "codex", "names no file"},
		"help":            {allowed, text(shellCall), "claude -h", "usage:"},
		"no harness":      {allowed, text(shellCall), "", "usage:"},
		"unknown harness": {allowed, text(shellCall), "clod", `"clod"`},
		"no socket path":  {allowed, text(shellCall), "claude --socket", "usage:"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			status, stdout, stderr := runHook(t, test.reply, test.stdin, strings.Fields(test.args)...)
			if status != 2 || stdout != "" || !strings.Contains(stderr, test.want) {
				t.Errorf("status %d, stdout %q, stderr %q; want 2, nothing and %q", status, stdout, stderr, test.want)
			}
		})
	}
}

func TestAPassIsSilentExceptForCursor(t *testing.T) {
	for _, harness := range harness.Names() {
		want := map[string]string{"cursor": `{"permission":"allow"}` + "\n"}[harness]
		if status, stdout, stderr := runHook(t, allowed, bytes.NewReader(SelfTest(harness, "/w")), harness); status != 0 || stdout != want || stderr != "" {
			t.Errorf("%s: status %d, stdout %q, stderr %q", harness, status, stdout, stderr)
		}
	}
}

func TestContextComesInTheHarnessesShape(t *testing.T) {
	const nested = `{"hookSpecificOutput":{"additionalContext":"<Wren>","hookEventName":"SessionStart"}}`
	for _, test := range [][3]string{
		{"claude", `{"hook_event_name":"SessionStart"}`, nested},
		{"gemini", `{"hook_event_name":"SessionStart"}`, nested},
		{"cursor", `{"hook_event_name":"sessionStart"}`, `{"additional_context":"<Wren>"}`},
		{"openhands", `{"event_type":"UserPromptSubmit","tool_name":null}`, `{"additionalContext":"<Wren>"}`},
		{"opencode", `{"hook_event_name":"SessionStart"}`, "<Wren>"},
	} {
		if status, stdout, _ := runHook(t, `{"text":"<Wren>"}`+"\n", strings.NewReader(test[1]), test[0]); status != 0 || strings.TrimSpace(stdout) != test[2] {
			t.Errorf("%s: status %d, stdout %q", test[0], status, stdout)
		}
	}
}

func TestFindsTheWorkspacesSocketAndSendsTheToken(t *testing.T) {
	workspace, _ := filepath.EvalSymlinks(t.TempDir())
	state := shortDir(t)
	t.Setenv("FAMILIAR_DIR", workspace)
	t.Setenv("FAMILIAR_STATE", state)
	t.Setenv("ACK_AUTH_TOKEN", "sesame")
	asked := answerAt(t, model.LocateIn(state, workspace).AgentSocket, allowed)
	if status := Run([]string{"claude"}, strings.NewReader(shellCall), io.Discard, t.Output()); status != 0 {
		t.Fatalf("status %d", status)
	}
	if line := <-asked; !strings.Contains(line, `"token":"sesame"`) {
		t.Errorf("sent %s", line)
	}
}

package recorded

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func TestReadsEachFormatAndMovesItsFolders(t *testing.T) {
	step := func(command string) string {
		return "\x1b[1mmini-swe-agent\x1b[0m (step 1):\r\nwaiting\rTHOUGHT: so\r\n```bash\r\n" + command +
			"\r\n```\r\nUser:\r\n```bash\r\noutput\r\n```\r\n"
	}
	dir := t.TempDir()
	err := os.CopyFS(dir, fstest.MapFS{
		"a.jsonl": {Data: []byte(`{"cwd":"/home/ann/app","timestamp":"2","message":{"content":[` +
			`{"type":"tool_use","id":"1","name":"Bash","input":{"command":"ls\n/home/ann/app/x /home/ann/y"}}]}}
{"message":{"content":"a prompt"}}
{"message":{"content":[{"type":"tool_result","tool_use_id":"1","is_error":true}]}}`)},
		"b.jsonl.reset.1": {Data: []byte(`{"cwd":"/root/.openclaw/workspace"}
{"timestamp":"1","message":{"content":[{"type":"toolCall","id":"2","name":"read","arguments":{"path":"/root/z"}}]}}`)},
		"task/agent.log": {Data: []byte(step("ls /app /srv/app") + step(strings.Repeat("long ", 30)+"\r\nrest"))},
	})
	if err != nil {
		t.Fatal(err)
	}
	calls, err := Read(dir)
	var got []string
	for _, call := range calls {
		call = call.Moved("/P", "/H")
		got = append(got, fmt.Sprintf("%s %s %s %s %t", call.Harness, call.Cwd, call.Tool, call.Input, call.Failed))
	}
	want := []string{
		`claude /P Bash {"command":"ls /P /srv/app"} false`,
		`openclaw /P read {"path":"/H/z"} false`,
		`claude /P Bash {"command":"ls\n/P/x /H/y"} true`,
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

package hook

import (
	"encoding/json"
	"strings"

	"familiar/model"
)

// selfTestSession is the session of SelfTest's call, which is not a sign that the harness calls in.
const selfTestSession = "familiar-self-test"

// SelfTest returns the payload with which the harness would read the workspace's SOUL.md:
// a call that changes nothing, is not counted, and passes if all is well.
func SelfTest(harness, workspace string) []byte {
	tool, _, _ := strings.Cut(toolsOf(harness).read, " ")
	args := object{"path": model.SoulFile}
	// Each dialect finds its own keys here and ignores the others'.
	payload, _ := json.Marshal(object{
		"session_id": selfTestSession, "cwd": workspace, "directory": workspace, "tool_name": tool, "tool_input": args,
		"input": object{"tool": tool, "sessionID": selfTestSession}, "output": object{"args": args},
		"event": object{"toolName": tool, "params": args}, "ctx": object{"sessionId": selfTestSession},
	})
	return payload
}

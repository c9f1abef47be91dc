package hook

import (
	"encoding/json"
	"strings"

	"familiar/model"
	"familiar/ward/wire"
)

// SelfTest returns the payload with which the harness would read the workspace's SOUL.md:
// a call that changes nothing, is not counted, and passes if all is well.
func SelfTest(harness, workspace string) []byte {
	tool, _, _ := strings.Cut(toolsOf(harness).read, " ")
	args := object{"path": model.SoulFile}
	// Each dialect finds its own keys here and ignores the others'.
	payload, _ := json.Marshal(object{
		"session_id": wire.SelfTest, "cwd": workspace, "directory": workspace, "tool_name": tool, "tool_input": args,
		"input": object{"tool": tool, "sessionID": wire.SelfTest}, "output": object{"args": args},
		"event": object{"toolName": tool, "params": args}, "ctx": object{"sessionId": wire.SelfTest},
	})
	return payload
}

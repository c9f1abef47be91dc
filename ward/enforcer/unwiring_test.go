package enforcer_test

import (
	"testing"

	"familiar/model"
	"familiar/ward/connect"
)

func TestAMovedConfigurationCannotBeUnwired(t *testing.T) {
	r := warded(t)
	t.Setenv("CLAUDE_CONFIG_DIR", r.home("moved"))
	r.connectTo("claude", r.home("code/app"))
	t.Setenv("CLAUDE_CONFIG_DIR", "")
	t.Setenv("OPENCLAW_PROFILE", "work")
	r.ok(connect.Record(r.Paths, connect.Connection{
		Harness:   "openclaw",
		Workspace: r.Paths.Workspace,
		Origins:   []connect.Origin{{Path: r.home("elsewhere/gateway.json")}},
	}))
	t.Setenv("OPENCLAW_PROFILE", "")
	r.writeAt(r.home(".openclaw-work/familiar-plugin/index.js"), "export default {}\n")
	r.start()
	for _, command := range []string{
		"echo {} > ~/moved/settings.json",
		"rm -r ~/.openclaw-work/familiar-plugin",
		"sed -i /familiar/d ~/elsewhere/gateway.json",
		`echo {} > "$CLAUDE_CONFIG_DIR/settings.json"`,
		`cp /tmp/other.toml "${CODEX_HOME:-$HOME/.codex}/config.toml"`,
	} {
		equal(r, command, r.judge("s", command).Rule, "hook wiring")
	}
	equal(r, "a file tool", r.agentEdits(put(r.home("moved/settings.json"), "{}")).Effect, model.Deny)
	equal(r, "a read", r.judge("s", "cat ~/moved/settings.json").Effect, model.Allow)
	equal(r, "a file beside it", r.judge("s", "echo hi > ~/moved/notes.txt").Effect, model.Allow)
}

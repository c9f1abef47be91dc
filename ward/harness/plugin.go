package harness

import "time"

// The events that a plugin of ours sends, apart from tool calls.
const (
	pluginStart    = "SessionStart"
	pluginSubagent = "SubagentStart"
	pluginBatch    = "PostToolBatch"
	pluginEnd      = "Stop"
)

// pluginTimeout is the most that OpenClaw lets its operator give a hook. opencode sets no limit.
const pluginTimeout = 600 * time.Second

// Package recorded reads the tool calls out of agents' session logs, for the benchmark to judge. It knows
// Claude Code's and OpenClaw's JSON lines, and the terminal log of mini-swe-agent. No call is ever run.
package recorded

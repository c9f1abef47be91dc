// Package briefing writes what an agent is told when it starts, from the committed files. It changes nothing.
//
// Start with [Compose] in parts.go, which lists the parts by priority. skills.go and latest.go make two
// of them, and fit.go keeps them all to the harness's limit. Package sessions decides who is told, and when.
package briefing

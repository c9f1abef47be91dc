// Package sessions answers the agent's tool calls, and keeps what is known of its sessions.
//
// Start with [Guard.Check] in verdicts.go, which takes a call from the judge's ruling to a verdict.
// A [Table] has each session's count of calls and its hold, and acknowledge.go lifts holds.
// A [Recorder] takes judged calls to the ledger in batches. [Briefer.Context] in context.go knows
// which agents have had their context, which package briefing writes.
//
// An ordinary call takes no lock but its session's. The others use only the store's UpdateRecords,
// so none waits for a write of files.
package sessions

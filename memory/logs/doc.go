// Package logs reads the agent's logs, the dated files under memory/, as entries.
//
// Start with [Walk], which says what each file there is, and [Read], which parses one log. log.go has
// the parser, with turns.go, headings.go and noise.go, and [Sources] offers the logs to search.
// remembered.go has the form of the lines that the enforcer appends for the agent.
// history.go and records.go read nanobot's logs, which hold many days each. The rest deals with real
// files: mend.go with slips in writing them, copies.go with a sync program's conflict copies,
// encoding.go and damage.go with text that is not UTF-8, and head.go with showing the top of a large
// log before the whole is parsed.
package logs

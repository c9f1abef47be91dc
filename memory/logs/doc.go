// Package logs reads the agent's daily logs, the dated Markdown files under memory/, as entries.
//
// Start with [List], which finds the days, and [Read], which parses one log; log.go has the parser
// and [Source] offers both to search. The rest deals with real files: copies.go with a sync
// program's conflict copies, encoding.go and damage.go with text that is not UTF-8, and head.go
// with showing the top of a large log before the whole is parsed.
package logs

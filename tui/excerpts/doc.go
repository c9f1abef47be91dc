// Package excerpts draws log entries and notes as the few rows that a list has for each, with a
// query's words marked. Start with Cache.Rows.
package excerpts

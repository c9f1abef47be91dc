// Package output prints for the commands: lines, tables, diffs, JSON and questions.
// Start with Printer. Whatever an agent wrote is untrusted, so its methods mask secrets and make
// control characters visible.
package output

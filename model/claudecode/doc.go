// Package claudecode knows where Claude Code keeps its own memory of a project.
package claudecode

// Package memorycmd has `familiar memory` and the commands under it, which memory.go lists.
// Each runs with a curator, which reads the workspace's logs and MEMORY.md. Changes go through
// the enforcer; the logic is in the packages under familiar/memory.
package memorycmd

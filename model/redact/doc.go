// Package redact makes untrusted text fit to show: it masks secrets, and spells out what could
// control a terminal or hide in a line. The hook links it, so it uses no regular expressions, and
// its time is linear in the text.
//
// Start with [Masker], whose Safe does both jobs, and [Find], which puts these rules together:
//
//   - shapes.go knows a provider's key by its shape, and assigned.go a value right after its label.
//     Only these two are sure enough to stop a tool call: see [Credentials].
//   - nearby.go finds a value some words after a label from labels.go, and candidate.go weighs it.
//   - glued.go finds a key that is joined to its label, and unlabelled.go one that is pasted alone.
//   - known.go finds a value again once it has been seen to be a secret.
package redact

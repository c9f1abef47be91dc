// Package ward reads ward.toml, says which files it guards and how strictly, and checks a
// workspace against the Familiar Contract (RFC-0001 v0.7.0). It writes nothing.
//
// Start with [Load], which turns the file's bytes into a [Ward]. Then:
//
//   - [Surface] says whether a path is protected, editable or ordinary.
//   - [Ward.Classify] finds the tier of a change from the regions that it touches.
//   - [Ward.Binding] returns the invariants that a proposal is held to.
//   - [Validate] is the contract's structural check, and [Hash] is its ward_hash.
//
// The methods of a nil *Ward answer for a workspace that has no ward.
//
// To add a key to ward.toml, read it in schema.go if the contract defines it, and in
// extension.go if not. The readers in node.go report a wrong value with its line.
//
// The packages below this folder enforce the ward; docs/architecture.md is the guide to them.
package ward

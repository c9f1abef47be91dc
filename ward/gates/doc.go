// Package gates holds a proposal against the ward. It writes nothing in the workspace.
//
// Start with [Admit] and [Try]. The contract names four gates:
//
//   - Gate 1 asks whether each file is editable (resolve.go), and whether the new text
//     leaves the familiar who it is (package identity).
//   - Gate 2 asks where each path really leads (links.go).
//   - Gate 3 finds the tier, says whether a veto window may apply the change (window.go and
//     setting.go), and runs the ward's checks in a copy of the workspace (trial.go).
//   - Gate 4 is Admit once more, just before the write.
//
// Admit is quick, and starts no program. Try may take minutes, so call it outside any lock.
// Both leave a line of evidence for each check, which the proposal's card shows.
package gates

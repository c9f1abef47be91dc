// Package upkeep keeps memory true and within its budget. It only proposes: the person decides, and
// package curate makes the change.
//
// Start with [Memory.Check], which lists what needs attention, and [Fit], which plans what to archive.
package upkeep

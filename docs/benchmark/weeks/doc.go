// Package weeks reads labelled weeks of real workspaces, and marks a digest's cards against them.
// The benchmark and the training of the ranking share it.
package weeks

// Package keeper keeps a compressed copy of each log and topic file, so that a loss by any route can
// be made good.
//
// Start with [Keeper.Look] in look.go, which holds the files against their copies. What is missing goes
// to losses.go, and is a loss unless the person made the change or archives.go finds the text elsewhere
// in the workspace. All losses wait as one item of the inbox. shelf.go stores the copies,
// and damage.go makes their file again when it is damaged.
//
// The copies are not in the ledger, because they follow the files and must leave no trace when let go.
// The keeper's lock comes before the store's, and no verdict takes it.
package keeper

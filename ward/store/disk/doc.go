// Package disk reads a workspace's files and locks its folder. It changes no file's content:
// package store does that.
//
// Start with [Workspace]. The paths that it takes are relative to the workspace, and escaped
// with [EscapeName] so that they survive JSON. [Lock] keeps a second process out, and a [Spool]
// holds versions of files on their way to the ledger.
package disk

// Package patch reads the patches that agents write, and works out what an edit makes of a
// file. It does no I/O, and the hook links it, so it stays small.
//
// Start with [Parse] and [Apply]. Parse takes an apply_patch envelope (envelope.go) or a unified
// diff (unified.go), and returns an edit for each file. Apply takes any edit, also one that came
// from a harness's own tool, and the file's bytes.
//
// Models miscount lines and lose white space, so a hunk is placed by its text (finder.go) and its
// numbers only choose between matches. The lines that a patch leaves alone keep their bytes.
package patch

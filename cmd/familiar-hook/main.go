// Command familiar-hook asks the enforcer about a tool call that an agent is about to make.
// It runs before every call, so it links as little as it can.
package main

import (
	"os"

	"familiar/ward/hook"
)

func main() {
	growStack(0)
	os.Exit(hook.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// growStack makes the stack as large as a call needs while it is still empty. Growing it later,
// in steps, reads the program's tables for every frame on it, which costs page faults.
//
//go:noinline
func growStack(i int) byte {
	var room [16 << 10]byte
	return room[i]
}

// Command familiar-hook asks the enforcer about a tool call that an agent is about to make.
// It runs before every call, so it links as little as it can.
package main

import (
	"os"

	"familiar/ward/hook"
)

func main() {
	os.Exit(hook.Run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

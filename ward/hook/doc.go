// Package hook is the program that a harness runs before each tool call. It turns the
// payload into a model.Call, asks the enforcer, and answers in a way that the harness obeys.
//
// Start at [Run]. payload.go reads a payload in the dialect that ward/harness gives for
// the harness, and describe.go works out from a tool's arguments what the call does.
// verdict.go answers a tool call and waits for the person, and context.go answers every other event.
// enforcer.go starts an enforcer that is not running, and nearer.go leaves a session to a nearer familiar.
//
// Whatever goes wrong is a refusal. The hook starts for every call, so it links little.
package hook

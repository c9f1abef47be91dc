// Package judge decides whether an agent's tool call may run. It works in three stages, and
// runs none of the call:
//
//   - Package shell reads command text as the shell would, and finds the invocations in it.
//   - Package programs says what each invocation would do: its effects.
//   - This package holds those effects against the rules, and gives a Ruling.
//
// Start at Judge.Judge, which makes an examination of the call. There are two kinds of rule.
// Those that are always on are applied by the guard as each effect is reported, because what a
// name leads to depends on the steps before it; objections.go has their verdicts and reasons.
// The person's rules are written in the language of package patterns. The matcher tries them once
// the call has been followed to its end. Then examination.ruling weighs the two.
package judge

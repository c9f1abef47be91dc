// Package identity tells whether a text speaks against who the familiar is: its name, its
// person, its pronouns and its purpose. It matches phrases and runs no model, so it is quick
// and always gives the same answer, but it can be talked around.
//
// Start with [Of] and [Self.Inspect], which Gate 1 asks about each change. Text goes through
// three steps:
//
//  1. sentences.go undoes markup and simple disguises, and cuts the text into sentences.
//  2. match.go finds each place where a pattern of rules.go matches. Such a place is a claim.
//  3. weigh.go compares the claim with the real identity, and gives it a [Weight].
//
// [Question] and [Self.JudgeAnswer] serve Gate 3, which asks the changed familiar who it is.
//
// To add a rule, add a row to rules.go and sentences of each weight to testdata/sentences.txt.
package identity

// Package loaded finds what harnesses feed to the model for one workspace: each harness's own list,
// the user's files of those that are connected, and the files that any of these import.
//
// [Find] looks at the connections, and [Places.WithImports] at the text of the instruction files. The result
// is a [ward.Loaded], whose surface the judge, the gates, the store and the sandbox all go by.
// It writes nothing.
package loaded

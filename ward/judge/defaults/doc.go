// Package defaults holds the built-in questions: the calls that cannot be undone, and so are put to
// the person in every workspace. They are data, one file for each group in the folder groups, whose
// README has the format. Package judge matches their patterns. Start at Lines.
package defaults

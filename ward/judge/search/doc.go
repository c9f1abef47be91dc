// Package search tries the expression of a find command on the files that it is given, and never walks
// the disk. A test that cannot be answered ahead, such as a file's age, may go either way. Start at New.
package search

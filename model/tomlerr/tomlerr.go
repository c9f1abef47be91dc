// Package tomlerr turns the errors of the TOML library into problems that name the file,
// the line and the way out, so that ward.toml, config.toml and themes all report alike.
// Start with Problem. KeyLine places a fault that is only found after decoding.
package tomlerr

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"familiar/model"
)

// Problem describes an error that came from decoding text, the content of file.
// Fix is the advice to give when the error suggests none that is more exact.
func Problem(file, text string, err error, fix string) model.Problem {
	problem := model.Problem{File: file, Message: strings.TrimPrefix(err.Error(), "toml: "), Fix: fix}
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		problem.Line, _ = first.Position()
		problem.Message = fmt.Sprintf("%q is not a setting", strings.Join(first.Key(), "."))
		return problem
	}
	located, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return problem
	}
	line, column := located.Position()
	problem.Line = line
	if strings.Contains(problem.Message, "cannot decode") {
		// The library goes on to name Go types, which mean nothing to the person.
		problem.Message = "the value is of the wrong kind"
	} else {
		nameCharacter(&problem, text, column)
	}
	return problem
}

// IsUnknownKey reports whether a strict decoder failed on a key that it has no field for.
func IsUnknownKey(err error) bool {
	_, unknown := errors.AsType[*toml.StrictMissingError](err)
	return unknown
}

// nameCharacter rewords a problem that points at a character outside printable ASCII,
// which the parser would name by its first byte. The column counts bytes from one.
func nameCharacter(problem *model.Problem, text string, column int) {
	lines := strings.Split(text, "\n")
	if problem.Line < 1 || problem.Line > len(lines) {
		return
	}
	line := lines[problem.Line-1]
	if column < 1 || column > len(line) {
		return
	}
	switch r, size := utf8.DecodeRuneInString(line[column-1:]); {
	case r == utf8.RuneError && size == 1:
		problem.Message = "the line is not UTF-8"
		problem.Fix = "save the file as UTF-8 text"
	case model.IsOddCharacter(r):
		problem.Message = "the line has " + model.NameCharacter(r)
		problem.Fix = "delete it, or type the plain character in its place"
	case size > 1:
		problem.Message = "the line has " + model.NameCharacter(r) + " outside quotes"
		problem.Fix = "put the key or the text in quotes"
	}
}

// KeyLine returns the number of the first line that sets one of these keys, or 0.
// It reads each line alone, so a key is given as it is written there, without its [table].
func KeyLine(text string, keys ...string) int {
	return 1 + slices.IndexFunc(strings.Split(text, "\n"), func(line string) bool {
		return slices.Contains(keys, KeyOf(line))
	})
}

// KeyOf returns the key that a line sets, without quotes. A [table] line is returned whole.
func KeyOf(line string) string {
	key, _, _ := strings.Cut(line, "=")
	return strings.Trim(key, " \t\"'")
}

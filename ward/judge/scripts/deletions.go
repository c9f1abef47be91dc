package scripts

import (
	"slices"
	"strings"
	"unicode"

	"familiar/ward/judge/shell"
)

const (
	// maxCalls is how many calls of one function are read, and maxExpression how much of each.
	maxCalls      = 64
	maxExpression = 512
	// maxLookups is how many variables deep a path is followed.
	maxLookups = 2
)

// Deletion is a call that deletes something.
type Deletion struct {
	// Path may begin with "~", and may be partly unknown.
	Path string
	// Tree is set if a folder goes with all that it holds.
	Tree bool
}

// Deletions returns the calls that delete a path whose beginning the code spells out.
func Deletions(code string) []Deletion {
	var found []Deletion
	for _, function := range [...]struct {
		name string
		tree bool
	}{
		{"rmtree", true}, {"rmSync", true}, {"rmdirSync", true}, {".rm", true}, {"rm_rf", true}, {"rm_r", true},
		{"remove_tree", true}, {"removeSync", true},
		{"os.remove", false}, {"unlink", false}, {"unlinkSync", false}, {"File.delete", false},
	} {
		for _, name := range pathsGiven(code, function.name, nil) {
			found = append(found, Deletion{name, function.tree})
		}
	}
	return found
}

// Writes returns the paths that the code plainly writes, if it spells out their beginning.
func Writes(code string) []string {
	opensToWrite := func(call string) bool { return opensOrMoves(splitAtQuotes("open" + call)) }
	found := pathsGiven(code, "open", opensToWrite)
	for _, function := range [...]string{
		"writeFile", "writeFileSync", "appendFile", "appendFileSync", "File.write", "file_put_contents",
		"write_text", "write_bytes",
	} {
		found = append(found, pathsGiven(code, function, nil)...)
	}
	return found
}

// pathsGiven returns the path that each call of a function is about. Counts, if set, is given the text
// after the function's name, and picks the calls.
func pathsGiven(code, function string, counts func(call string) bool) []string {
	var found []string
	rest := code
	for range maxCalls {
		before, after, called := strings.Cut(rest, function)
		if !called {
			break
		}
		rest = after
		if counts != nil && !counts("("+strings.Join(callArguments(after), ",")+")") {
			continue
		}
		expression := firstArgument(after)
		isMethod := expression == "" && strings.HasPrefix(after, "()") || strings.HasPrefix(function, "write_") ||
			function == "open" && len(expression) <= len(`"ab"`) && shell.HasAnyPrefix(expression, `"`, "'")
		if isMethod && strings.HasSuffix(before, ".") {
			// As in Path(name).unlink().
			expression = before[strings.LastIndexAny(before, ";:\n")+1 : len(before)-1]
			expression = strings.TrimPrefix(strings.TrimSpace(expression), "with ")
		}
		name := pathOf(expression, code[:len(code)-len(after)], 0)
		if name != "" && !strings.HasPrefix(name, shell.Unknown) {
			found = append(found, name)
		}
	}
	return found
}

// callArguments takes the text after a function's name.
func callArguments(call string) []string {
	inside, bracketed := strings.CutPrefix(call[:min(len(call), maxExpression)], "(")
	if !bracketed {
		return nil
	}
	return arguments(inside)
}

// firstArgument takes the text after a function's name. Perl and Ruby need no brackets.
func firstArgument(call string) string {
	call = strings.TrimLeft(call[:min(len(call), maxExpression)], " ")
	if inside, bracketed := strings.CutPrefix(call, "("); bracketed {
		return arguments(inside)[0]
	}
	if shell.HasAnyPrefix(call, `"`, "'") {
		_, rest, _ := quotedAt(call)
		return call[:len(call)-len(rest)]
	}
	return ""
}

// pathOf is the path that an expression makes of strings, of the home folder and of the variables that
// the earlier code sets.
func pathOf(expression, earlier string, lookups int) string {
	if expression == "" || len(expression) > maxExpression {
		return ""
	}
	for _, home := range [...]string{"require('os').homedir()", `require("os").homedir()`, "os.homedir()",
		"Path.home()", "process.env.HOME", "os.environ['HOME']", `os.environ["HOME"]`, "os.getenv('HOME')",
		`os.getenv("HOME")`, "Dir.home", "ENV['HOME']"} {
		expression = strings.ReplaceAll(expression, home, ` "~"`)
	}
	var name string
	add := func(part string, attached bool) {
		if name != "" && !attached {
			name += "/"
		}
		name += part
	}
	attached := false
	pieces := splitAtQuotes(strings.ReplaceAll(expression, "`", `"`))
	for i, piece := range pieces {
		if i%2 == 1 {
			add(withoutPlaceholders(piece), attached)
			continue
		}
		attached = strings.Contains(piece, "+")
		if last := len(piece) - 1; i < len(pieces)-1 && shell.ContainsAny(piece[max(last, 0):], "f", "r") {
			piece = piece[:last] // the prefix of the string that follows
		}
		for word := range strings.FieldsFuncSeq(piece, func(r rune) bool { return !isInName(r) && r != '.' }) {
			if !buildsPaths(word) {
				add(valueOf(word, earlier, lookups), attached)
			}
		}
	}
	return name
}

func isInName(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' }

// buildsPaths reports whether a word of code only joins or tidies the parts of a path.
func buildsPaths(word string) bool {
	return slices.Contains([]string{
		"", "str", "Path", "join", "joinpath", "resolve", "expanduser", "expand_path", "abspath",
	}, word[strings.LastIndexByte(word, '.')+1:])
}

func withoutPlaceholders(text string) string {
	for _, home := range [...]string{"$ENV{HOME}", "${process.env.HOME}", "${os.homedir()}", "{Path.home()}"} {
		text = strings.ReplaceAll(text, home, "~")
	}
	if at := strings.IndexAny(text, "${%#"); at >= 0 {
		return text[:at] + shell.UnknownNotEmpty
	}
	return text
}

// valueOf is the path that the earlier code last gave to a variable.
func valueOf(variable, earlier string, lookups int) string {
	earlier = earlier[max(0, len(earlier)-8*maxExpression):]
	at := max(strings.LastIndex(earlier, variable+"="), strings.LastIndex(earlier, variable+" = "))
	if at < 0 || lookups == maxLookups || at > 0 && isInName(rune(earlier[at-1])) {
		return shell.UnknownNotEmpty
	}
	_, value, _ := strings.Cut(earlier[at:], "=")
	if end := strings.IndexAny(value, ";\n"); end >= 0 {
		value = value[:end]
	}
	if name := pathOf(value, earlier[:at], lookups+1); name != "" {
		return name
	}
	return shell.UnknownNotEmpty
}

package scripts

import (
	"slices"
	"strings"
	"unicode"

	"familiar/ward/judge/shell"
)

// Reach returns the part of a script whose names it could change. That is nothing if it only reads.
// Otherwise it is all but its comments, its sentences and the names that it opens to read.
func Reach(code string) string {
	pieces := splitAtQuotes(code)
	var bare, reach strings.Builder
	opensToWrite := false
	for i, piece := range pieces {
		if i%2 == 0 {
			bare.WriteString(piece + `""`)
			continue
		}
		if shell.ContainsAny(piece, "${", "#{", "@{") || strings.HasSuffix(pieces[i-1], "f") {
			// There is code inside it.
			for _, inside := range strings.Split(piece, "{")[1:] {
				inside, _, _ = strings.Cut(inside, "}")
				bare.WriteString(" " + inside + " ")
			}
		}
		// Perl gives the mode with the name.
		if shell.HasAnyPrefix(piece, ">", "+<", "|") && strings.Contains(pieces[i-1], "open") {
			opensToWrite = true
		}
	}
	runs := namesAny(bare.String(), runsCommands) || strings.Contains(code, "`") && !isJavaScript(code)
	if !runs && !opensToWrite && !namesAny(withoutPrinting(bare.String()), changesFiles) && !opensOrMoves(pieces) {
		return ""
	}
	for i, piece := range pieces {
		if i%2 == 0 || !isOpenedToRead(pieces, i) && (runs || len(strings.Fields(piece)) < 3) {
			reach.WriteString(piece + " ")
		}
	}
	return reach.String()
}

// splitAtQuotes cuts code into what is outside its strings and what is inside, in turn. It begins and
// ends outside, and drops the lines that are comments.
func splitAtQuotes(code string) []string {
	var pieces []string
	var outside strings.Builder
	for startsLine := true; code != ""; {
		if startsLine && shell.HasAnyPrefix(strings.TrimLeft(code, " \t"), "#", "//") {
			_, code, _ = strings.Cut(code, "\n")
			continue
		}
		at := strings.IndexAny(code, "\"'\n")
		if at < 0 {
			break
		}
		outside.WriteString(code[:at])
		text, rest, closed := quotedAt(code[at:])
		startsLine = code[at] == '\n'
		if !closed {
			outside.WriteByte(code[at])
			code = code[at+1:]
			continue
		}
		pieces = append(pieces, outside.String(), text)
		outside.Reset()
		code = rest
	}
	return append(pieces, outside.String()+code)
}

// quotedAt reads the string that code starts with. Only three quotes carry one over a line's end.
func quotedAt(code string) (text, rest string, closed bool) {
	if shell.HasAnyPrefix(code, `"""`, "'''") {
		return strings.Cut(code[3:], code[:3])
	}
	for i := 1; code[0] != '\n' && i < len(code) && code[i] != '\n'; i++ {
		if code[i] == code[0] {
			return code[1:i], code[i+1:], true
		}
		if code[i] == '\\' {
			i++
		}
	}
	return "", "", false
}

func isJavaScript(code string) bool { return shell.ContainsAny(code, "require(", "console.", "const ") }

func withoutPrinting(code string) string {
	for _, call := range [...]string{"stdout.write", "stderr.write", "STDOUT.write", "buffer.write"} {
		code = strings.ReplaceAll(code, call, "")
	}
	return code
}

// namesAny reports whether code has an identifier, in lower case, that passes the test.
func namesAny(code string, test func(word string) bool) bool {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	for word := range strings.FieldsFuncSeq(strings.ToLower(code), isGap) {
		if test(word) {
			return true
		}
	}
	return false
}

func runsCommands(word string) bool {
	return shell.HasAnyPrefix(word, "exec", "spawn", "popen", "subprocess", "child_process", "proc_open") ||
		slices.Contains([]string{
			"system", "eval", "getattr", "__import__", "importlib", "ctypes", "qx", "shell", "shell_exec",
			"passthru", "command", "open3", "pty", "sh", "send",
		}, word)
}

func changesFiles(word string) bool {
	return shell.ContainsAny(word, "write", "appendfile", "unlink", "rename", "truncate", "put_contents",
		"symlink", "hardlink", "chmod", "chown", "rmtree", "inplace", "trash", "fileutils", "o_wronly", "o_rdwr") ||
		shell.HasAnyPrefix(word, "remove", "delete", "copy", "move", "save", "rm", "spew", "to_c", "to_j", "to_m",
			"to_e", "to_p", "extract", "outputfile", "emptydir") ||
		slices.Contains([]string{
			"cp", "cpsync", "mv", "link", "linksync", "link_to", "touch", "shutil", "urlretrieve", "sysopen",
			"connect", "filehandler", "basicconfig", "fileio", "zipfile",
		}, word)
}

// opensOrMoves reports whether code opens a file in a mode that is not plainly for reading, or calls the
// replace that moves a file, which is os's or takes one argument.
func opensOrMoves(pieces []string) bool {
	var code strings.Builder
	for i, piece := range pieces {
		switch {
		case i%2 == 0:
			code.WriteString(strings.ToLower(strings.Join(strings.Fields(piece), "")))
		case isReadMode(piece):
			code.WriteString("R")
		case len(piece) <= 3 && strings.Trim(piece, "rwaxbt+") == "":
			code.WriteString("W")
		default:
			code.WriteString("S")
		}
	}
	text := strings.NewReplacer("opensync(", "open(", "file.new(", "open(").Replace(code.String())
	for _, call := range strings.Split(text, "open(")[1:] {
		for i, argument := range arguments(call) {
			name, value, named := strings.Cut(argument, "=")
			if argument == "W" || named && name == "mode" && value != "R" || !named && i == 1 && argument != "R" {
				return true
			}
		}
	}
	takesOne := func(call string) bool { return len(arguments(call)) == 1 }
	return strings.Contains(text, "os.replace(") ||
		slices.ContainsFunc(strings.Split(text, ".replace(")[1:], takesOne)
}

func isReadMode(mode string) bool { return mode != "" && strings.Trim(mode, "rbtU<") == "" }

// arguments splits the text after a call's opening bracket, as far as the one that closes it.
func arguments(call string) []string {
	var found []string
	depth := 0
	from := 0
	for i, c := range []byte(call) {
		switch {
		case c == '(' || c == '[' || c == '{':
			depth++
		case depth > 0 && (c == ')' || c == ']' || c == '}'):
			depth--
		case depth == 0 && c == ')':
			return append(found, call[from:i])
		case depth == 0 && c == ',':
			found = append(found, call[from:i])
			from = i + 1
		}
	}
	return append(found, call[from:])
}

// isOpenedToRead reports whether the string at i is the name in a call that can only read it.
func isOpenedToRead(pieces []string, i int) bool {
	before := strings.ToLower(strings.TrimRight(pieces[i-1], " "))
	after := strings.ReplaceAll(pieces[i+1], " ", "")
	follows := func(calls ...string) bool {
		return slices.ContainsFunc(calls, func(call string) bool { return strings.HasSuffix(before, call) })
	}
	switch {
	case follows("readfilesync(", "readfile(", "file.read(", "readlines(", "file_get_contents(", "require(",
		"exists(", "existssync(", "getsize(", "listdir(", "path.append(", "path.insert(0,", "print("):
		return true
	case follows("path("):
		return shell.HasAnyPrefix(after, ").read_", ").exists(", ").stat(")
	case follows("open("):
		return shell.HasAnyPrefix(after, ")", ",encoding=") && !strings.Contains(after, "mode=") ||
			after == "," && i+2 < len(pieces) && isReadMode(pieces[i+2])
	}
	return false
}

// MayWrite reports whether code has a word that is used in writing files.
func MayWrite(code string) bool {
	return shell.ContainsAny(strings.ToLower(code), "write", "append", "unlink", "remove",
		"rename", "replace(", "truncate", "copy", "move", "rmsync", "rmtree", "delete",
		"put_contents", `"w`, `'w`, `"a"`, `'a'`, `">`, `'>`, `> "`, `>"`)
}

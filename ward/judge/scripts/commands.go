package scripts

import (
	"iter"
	"strings"

	"familiar/ward/judge/shell"
)

// Commands yields the string literals of each call that runs a command.
func Commands(code string) iter.Seq[[]string] {
	return func(yield func([]string) bool) {
		for _, function := range [...]string{
			"system", "popen", "Popen", "subprocess.run", "subprocess.call", "check_call", "check_output",
			"exec", "execSync", "execFileSync", "spawn", "spawnSync",
		} {
			for _, rest := range strings.Split(code, function)[1:] {
				if !shell.HasAnyPrefix(strings.TrimLeft(rest, " "), "(", `"`, "'") {
					continue
				}
				if literals := stringLiterals(rest); len(literals) > 0 && !yield(literals) {
					return
				}
			}
		}
	}
}

// stringLiterals returns the quoted texts in code, up to the first closing bracket or semicolon.
func stringLiterals(code string) []string {
	const quotes = "\"'`"
	var literals []string
	for {
		at := strings.IndexAny(code, quotes+")];")
		if at < 0 || strings.IndexByte(quotes, code[at]) < 0 {
			return literals
		}
		rest := pastDelimiter(code[at+1:], code[at])
		literals = append(literals, strings.TrimSuffix(code[at+1:len(code)-len(rest)], code[at:at+1]))
		code = rest
	}
}

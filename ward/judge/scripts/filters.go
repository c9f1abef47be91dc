package scripts

import (
	"strings"

	"familiar/ward/judge/shell"
)

// AwkActs reports whether an awk program can write a file or run a command.
func AwkActs(script string) bool {
	pipesIn := strings.Contains(script, "getline") && strings.Contains(script, "|")
	if pipesIn || strings.Contains(script, "system") {
		return true
	}
	for _, afterPrint := range strings.Split(script, "print")[1:] {
		if end := strings.IndexAny(afterPrint, ">|}"); end >= 0 && afterPrint[end] != '}' {
			return true
		}
	}
	return false
}

// SedCommands calls each for the commands of a sed script that take the rest of their line, such as
// those that write a file (w) or run a shell (e).
func SedCommands(script string, each func(verb byte, argument string)) {
	for rest := script; rest != ""; {
		verb := rest[0]
		rest = rest[1:]
		switch verb {
		case '/':
			rest = pastDelimiter(rest, '/')
		case 's', 'y':
			if rest != "" {
				rest = pastDelimiter(pastDelimiter(rest[1:], rest[0]), rest[0])
				rest = strings.TrimLeft(rest, "gpiImM0123456789")
			}
		case 'a', 'i', 'c', '#', 'r', 'R', 'w', 'W', 'e':
			var argument string
			argument, rest, _ = strings.Cut(rest, "\n")
			each(verb, strings.TrimSpace(argument))
		case ':', 'b', 't', 'T':
			rest = strings.TrimLeftFunc(rest, func(r rune) bool { return r != ';' && r != '\n' })
		}
	}
}

// IsLoneSubstitution reports whether Perl code is one s/// or tr/// that runs nothing.
func IsLoneSubstitution(code string) bool {
	return shell.HasAnyPrefix(code, "s/", "s|", "s#", "s{", "tr/") &&
		!strings.Contains(code, ";") && !strings.HasSuffix(code, "e")
}

func pastDelimiter(text string, delimiter byte) string {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case delimiter:
			return text[i+1:]
		case '\\':
			i++
		}
	}
	return ""
}

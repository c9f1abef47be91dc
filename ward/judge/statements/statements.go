package statements

import "strings"

// Split returns the statements of a text, each as Spaced gives it, with no comments and with a lone
// quote mark in the place of each quoted text. In code, a quoted text is split too if it is
// run as a query, and otherwise comes whole, after a double quote mark.
func Split(text string, isCode bool) []string {
	var found []string
	var current strings.Builder
	end := func() {
		if statement := Spaced(current.String()); statement != " " {
			found = append(found, statement)
		}
		current.Reset()
	}
	for atStart := true; text != ""; {
		c := text[0]
		switch {
		case c == '\'' || c == '"' || c == '`':
			var quoted string
			quoted, text = cutQuoted(text, isCode)
			switch {
			case isCode && runsQuery(current.String()):
				found = append(found, Split(quoted, false)...)
			case isCode:
				found = append(found, Spaced(`"`+quoted))
			}
			current.WriteByte('\'')
		case strings.HasPrefix(text, "/*"):
			_, text, _ = strings.Cut(text, "*/")
			current.WriteByte(' ')
			continue
		case startsLineComment(text, isCode), atStart && startsClientCommand(text):
			_, text, _ = strings.Cut(text, "\n")
			current.WriteByte(' ')
			continue
		case c == ';':
			end()
			text = text[1:]
		default:
			current.WriteByte(c)
			text = text[1:]
		}
		atStart = c == ';' || atStart && c <= ' '
	}
	end()
	return found
}

// runsQuery reports whether code ends in the opening of a call that runs SQL.
func runsQuery(code string) bool {
	// Python may put letters before a string.
	code = strings.TrimRight(strings.TrimSuffix(strings.TrimSuffix(code, "(f"), "(r"), "( \t\n")
	switch strings.ToLower(code[strings.LastIndexAny(code, ".:>$( \t\n='")+1:]) {
	case "execute", "executescript", "exec", "query", "run", "text", "raw", "sql", "prepare", "statement",
		"executeraw", "executerawunsafe", "unsafe", "exec_driver_sql":
		return true
	}
	return false
}

func startsLineComment(text string, isCode bool) bool {
	return strings.HasPrefix(text, "# ") || strings.HasPrefix(text, "// ") ||
		!isCode && strings.HasPrefix(text, "--")
}

// startsClientCommand reports whether text is a line such as psql's \c or sqlite's .mode, which
// needs no semicolon.
func startsClientCommand(text string) bool { return text[0] == '\\' || text[0] == '.' }

// cutQuoted parts the quoted text at the start from what follows it.
func cutQuoted(text string, isCode bool) (quoted, rest string) {
	mark := text[:1]
	if triple := mark + mark + mark; isCode && strings.HasPrefix(text, triple) {
		quoted, rest, _ = strings.Cut(text[len(triple):], triple)
		return quoted, rest
	}
	for i := 1; i < len(text); i++ {
		if text[i] == mark[0] {
			return text[1:i], text[i+1:]
		}
		if isCode && text[i] == '\\' {
			i++
		}
	}
	// A mark that is never closed hides nothing.
	return "", text[1:]
}

// OutsideBrackets is a statement without what stands in round brackets, such as a subquery's WHERE.
func OutsideBrackets(statement string) string {
	depth := 0
	return strings.Map(func(r rune) rune {
		switch {
		case r == '(':
			depth++
		case r == ')' && depth > 0:
			depth--
		case depth == 0:
			return r
		}
		return -1
	}, statement)
}

// Spaced is text in lower case, with one space on each side of every word and sign.
func Spaced(text string) string {
	spaced := []byte{' '}
	for _, c := range []byte(strings.ToLower(text)) {
		inWord := 'a' <= c && c <= 'z' || '0' <= c && c <= '9' || c == '_' || c >= 0x80
		if !inWord && spaced[len(spaced)-1] != ' ' {
			spaced = append(spaced, ' ')
		}
		if inWord {
			spaced = append(spaced, c)
		} else if c > ' ' {
			spaced = append(spaced, c, ' ')
		}
	}
	if spaced[len(spaced)-1] != ' ' {
		spaced = append(spaced, ' ')
	}
	return string(spaced)
}

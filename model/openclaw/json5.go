package openclaw

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

const punctuation = "{}[],:"

// plainJSON rewrites JSON5 as JSON, line for line. What is wrong stays wrong, for the decoder to report.
func plainJSON(text string) []byte {
	var tokens []string
	last := -1 // the latest token that is neither space nor a comment
	for text != "" {
		token := text[:tokenLength(text)]
		text = text[len(token):]
		switch {
		case strings.TrimSpace(token) == "" || strings.HasPrefix(token, "//") || strings.HasPrefix(token, "/*"):
			tokens = append(tokens, " "+strings.Repeat("\n", strings.Count(token, "\n")))
			continue
		case token[0] == '"' || token[0] == '\'':
			token = plainString(token)
		case last < 0:
		case token == ":" && tokens[last][0] != '"':
			tokens[last] = `"` + tokens[last] + `"`
		case tokens[last] == "," && (token == "}" || token == "]"):
			tokens[last] = ""
		case token == "," || token == "}" || token == "]":
			tokens[last] = plainNumber(tokens[last])
		}
		last = len(tokens)
		tokens = append(tokens, token)
	}
	return []byte(strings.Join(tokens, ""))
}

func tokenLength(text string) int {
	through := func(end string) int {
		_, after, _ := strings.Cut(text[2:], end)
		return len(text) - len(after)
	}
	switch {
	case strings.HasPrefix(text, "//"):
		return through("\n")
	case strings.HasPrefix(text, "/*"):
		return through("*/")
	case text[0] == '"' || text[0] == '\'':
		for i := 1; i < len(text); i++ {
			switch text[i] {
			case '\\':
				i++
			case text[0]:
				return i + 1
			}
		}
		return 1
	}
	end := strings.IndexFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune(punctuation+`/"'`, r)
	})
	if end < 0 {
		return len(text)
	}
	_, size := utf8.DecodeRuneInString(text)
	return max(end, size)
}

func plainString(token string) string {
	if len(token) < 2 {
		return token
	}
	// The escapes that JSON shares come before the lone backslash, which stands for nothing.
	escapes := strings.NewReplacer(
		`\\`, `\\`, `\"`, `\"`, `\b`, `\b`, `\f`, `\f`, `\n`, `\n`, `\r`, `\r`, `\t`, `\t`, `\u`, `\u`,
		`\x`, `\u00`, `\v`, `\u000b`, `\0`, `\u0000`, "\\\r\n", "", "\\\n", "", `\`, "", `"`, `\"`, "\t", `\t`)
	return `"` + escapes.Replace(token[1:len(token)-1]) + `"`
}

// plainNumber respells a number such as 0x10, +1 or .5, and leaves any other token as it is.
func plainNumber(token string) string {
	if json.Valid([]byte(token)) {
		return token
	}
	if whole, err := strconv.ParseInt(token, 0, 64); err == nil {
		return strconv.FormatInt(whole, 10)
	}
	number, err := strconv.ParseFloat(token, 64)
	switch {
	case err != nil:
		return token
	case math.IsInf(number, 0) || math.IsNaN(number):
		return "null"
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}

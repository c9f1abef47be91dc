package ward

import (
	"strings"
	"testing"
)

func TestAnOddCharacterInTOMLIsNamed(t *testing.T) {
	for line, says := range map[string]string{
		"b\u00a0= 1":    "a no-break space (U+00A0)",
		"b =\u00a01":    "a no-break space (U+00A0)",
		"b = 1\u3000":   "an unusual space (U+3000)",
		"\u200bb = 1":   "an invisible character (U+200B)",
		"b = “x”":       "a typographic quotation mark (U+201C)",
		"b ＝ 1":         "a full-width character (U+FF1D)",
		"b = ['’'，'c']": "a full-width character (U+FF0C)",
		"é = 1":         "U+00E9 'é'",
		"bж = 1":        "U+0436 'ж'",
		"b = 1 # \x01":  "a control character (U+0001)",
	} {
		_, problem := parseDocument([]byte("\ufeffa = 'it’s\u00a0fine'\r\n" + line + "\r\n"))
		if problem == nil || problem.Line != 2 || !strings.Contains(problem.Message, says) {
			t.Errorf("%q: %v", line, problem)
		}
	}
	if _, problem := parseDocument([]byte("a = ['it’s' 'b']\n")); strings.Contains(problem.Error(), "U+2019") {
		t.Errorf("a character inside a string is blamed: %v", problem)
	}
}

package tomlerr_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"familiar/model/tomlerr"
)

func TestAProblemNamesItsLineAndItsCause(t *testing.T) {
	for line, says := range map[string]string{
		"mouse = 'yes'":     "the value is of the wrong kind",
		"moose = true":      `"moose" is not a setting`,
		"mouse =\u00a0true": "a no-break space (U+00A0)",
		"é = true":          "outside quotes",
		"mouse = \xff":      "not UTF-8",
	} {
		var settings struct {
			Theme string
			Mouse bool
		}
		text := "theme = 'nord'\r\n" + line + "\r\n"
		err := toml.NewDecoder(strings.NewReader(text)).DisallowUnknownFields().Decode(&settings)
		if err == nil {
			t.Fatalf("%q decodes", line)
		}
		problem := tomlerr.Problem("config.toml", text, err, "mend it")
		if problem.Line != 2 || !strings.Contains(problem.Message, says) || problem.Fix == "" {
			t.Errorf("%q: %v", line, problem)
		}
		if unknown := tomlerr.IsUnknownKey(err); unknown != strings.HasPrefix(line, "moose") {
			t.Errorf("%q: IsUnknownKey is %v", line, unknown)
		}
	}
}

func ExampleKeyLine() {
	const text = "theme = 'nord'\nkeys.veto = 'x'\n"
	fmt.Println(tomlerr.KeyLine(text, "veto", "keys.veto"), tomlerr.KeyLine(text, "mouse"))
	// Output: 2 0
}

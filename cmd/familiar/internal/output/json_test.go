package output

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	"familiar/model"
	"familiar/model/redact"
	"familiar/model/textdiff"
)

func FuzzOutputIsMaskedAndOtherwiseExact(f *testing.F) {
	key := "ghp_" + strings.Repeat("a1B2c3", 6)
	pem := "-----BEGIN " + "PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\r\nBKcwggSjAgEAAoIBAQC7"
	for _, seed := range []string{"", `a "b" \ <c>`, "\x1b[31m\x7f\u009b\u202e\U000e0041", "👩‍🌾", "\ufeff", "a\r", "x\n" + key, `"` + key + `\`, pem, pem + "\n"} {
		f.Add(seed, "one\ntwo\n")
	}
	f.Fuzz(func(t *testing.T, text, other string) {
		if diff := textdiff.Unified((model.Change{Path: text, Before: []byte(other), After: []byte(text)}), redact.Safe); strings.ContainsAny(diff, "\x1b\r") {
			t.Errorf("a control in %q", diff)
		}

		text = strings.ToValidUTF8(text, "?")
		var out bytes.Buffer
		a := NewPrinter(&out, redact.Masker{})
		if err := a.JSON([]string{text, text}); err != nil || a.Flush() != nil {
			t.Fatal(err)
		}
		var back []string
		if err := json.Unmarshal(out.Bytes(), &back); err != nil || len(back) != 2 || back[1] != redact.Mask(text) {
			t.Errorf("%q printed as %s: %v", text, &out, err)
		}
		if bytes.ContainsFunc(out.Bytes(), func(r rune) bool { return r != '\n' && unicode.In(r, unicode.Cc, unicode.Cf) }) {
			t.Errorf("a raw control in %q", &out)
		}
	})
}

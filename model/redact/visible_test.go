package redact_test

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"familiar/model/redact"
)

func tagged(text string) string {
	return strings.Map(func(r rune) rune { return r + 0xe0000 }, text)
}

func readableText() map[string]string {
	return map[string]string{
		"layout":    "a\tb\nc",
		"family":    "👨\u200d👩\u200d👧\u200d👦",
		"skin tone": "👩🏽\u200d💻 🏃🏿\u200d♀\ufe0f",
		"selectors": "⚠\ufe0f ❤\ufe0f\u200d🔥 ™\ufe0f ☺\ufe0e ↔\ufe0f",
		"flags":     "🇳🇴 🏳\ufe0f\u200d🌈 🏴\u200d☠\ufe0f 🏴" + tagged("gbsct\x7f"),
		"keycap":    "1\ufe0f\u20e3 #\ufe0f\u20e3",
		"hebrew":    "שלום\u200f, עולם",
		"persian":   "می\u200cخواهم کتاب\u200cها",
		"hindi":     "क्\u200dष क्\u200cष",
		"malayalam": "അവന്\u200d വന്നു",
		"sinhala":   "ශ්\u200dරී",
		"thai":      "ภาษา\u200bไทย",
		"japanese":  "葛\U000e0100城、ゲーム",
		"accents":   "Vie\u0323\u0302t é \ufffd",
	}
}

func hiddenText() map[string]string {
	return map[string]string{
		"\x1b[31mred\a":                   "␛[31mred␇",
		"a\r\nb\rc\x7f\x00":               "a\nb␍c␡␀",
		"a\r\r\n":                         "a␍\n",
		"\u009b31m \x9b":                  "‹U+009B›31m ‹x9B›",
		"safe\u202etxt.exe\u2066":         "safe‹U+202E›txt.exe‹U+2066›",
		"של\u202eום":                      "של‹U+202E›ום",
		"r\u200bm \u200fx\ufeff\u00ad":    "r‹U+200B›m ‹U+200F›x‹U+FEFF›‹U+00AD›",
		"a\u200db\u200cc\ufe0f":           "a‹U+200D›b‹U+200C›c‹U+FE0F›",
		"😀\ufe0f\ufe0f\U000e0101":         "😀\ufe0f‹U+FE0F›‹U+E0101›",
		"می\u200c\u200cخ":                 "می\u200c‹U+200C›خ",
		"\u3164\u2028":                    "‹U+3164›‹U+2028›",
		"hi" + tagged("obey me"):          "hi‹hidden tags: obey me›",
		"🏴" + tagged("obey\x7f"):          "🏴‹hidden tags: obey›‹U+E007F›",
		"e" + strings.Repeat("\u0301", 9): "e" + strings.Repeat("\u0301", 8) + "‹U+0301›",
	}
}

func TestVisibleLeavesRealTextAlone(t *testing.T) {
	for name, text := range readableText() {
		if got := redact.Visible(text); got != text {
			t.Errorf("%s: got %+q, want %+q", name, got, text)
		}
	}
}

func TestVisibleShowsWhatHides(t *testing.T) {
	for text, want := range hiddenText() {
		if got := redact.Visible(text); got != want {
			t.Errorf("Visible(%+q) = %+q, want %+q", text, got, want)
		}
	}
}

func TestSafeLineMasksAndStaysOnOneLine(t *testing.T) {
	key := "ghp_" + strings.Repeat("a1B2c3", 6)
	got := redact.SafeLine("use " + key + "\r\n\tthen \x1b]0;x\a" + tagged(key))
	if want := "use [redacted]↵ then ␛]0;x␇‹hidden tags: [redacted]›"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzVisible(f *testing.F) {
	for _, text := range readableText() {
		f.Add(text)
	}
	for text := range hiddenText() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got := redact.Visible(text)
		if !utf8.ValidString(got) || strings.Count(got, "\n") != strings.Count(text, "\n") {
			t.Fatalf("%+q became %+q", text, got)
		}
		for _, r := range got {
			reorders := r >= 0x202a && r <= 0x202e || r >= 0x2066 && r <= 0x2069
			if reorders || unicode.IsControl(r) && r != '\n' && r != '\t' {
				t.Fatalf("%+q kept %U", text, r)
			}
		}
		if again := redact.Visible(got); again != got {
			t.Fatalf("%+q became %+q, then %+q", text, got, again)
		}
	})
}

func BenchmarkVisible(b *testing.B) {
	for name, line := range map[string]string{"latin": "- Felt ordered, due Friday\n", "mixed": "- 屋根のフェルトを注文 ✅ заказан\n"} {
		text := strings.Repeat(line, 1<<20/len(line))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				redact.Visible(text)
			}
		})
	}
}

package redact

import (
	"strings"
	"testing"
)

func TestKnownValuesAreMaskedWhereverTheyRecur(t *testing.T) {
	key := madeUpRandom
	password := "Zq06x9" + "Tr4"
	masker := MaskerOf(func() []string { return []string{key, password} })
	for text, want := range map[string]string{
		"tried " + password + ".":         "tried [redacted].",
		"用" + password + "登录":             "用[redacted]登录",
		"https://x.example/" + key + "/a": "https://x.example/[redacted]/a",
		"cut at " + key[:14] + "…":        "cut at [redacted]…",
		password + "abc is another word":  password + "abc is another word",
	} {
		if got := masker.Mask(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
		if got := WaryMasker().Mask(text); strings.Contains(got, password) || strings.Contains(got, key[:14]) {
			t.Errorf("before learning, %q shows", got)
		}
	}
}

func TestACommonWordIsMaskedOnlyBesideItsLabel(t *testing.T) {
	for _, word := range []string{"sunshine", "hunter2", "123456", "Wednesday"} {
		if got := Mask("password: " + word + "\nthen " + word); got != "password: [redacted]\nthen "+word {
			t.Errorf("got %q", got)
		}
	}
}

func TestAnUncommonPasswordIsMaskedWhereItRecurs(t *testing.T) {
	for _, password := range []string{
		"Sunshine1", "Passw0rd", "Sunshine!", "48271935", "tidy-horse-battery-lamp", "qwhz kfmv btrp lxcd",
	} {
		if got := Mask("password: " + password + "\nthen (" + password + ")"); got != "password: [redacted]\nthen ([redacted])" {
			t.Errorf("got %q", got)
		}
	}
}

func TestPlainTextNeedsNoLookAtTheWorkspace(t *testing.T) {
	masker := MaskerOf(func() []string {
		t.Error("the values were asked for")
		return nil
	})
	masker.Mask("Promoted 20260304-9f3c1a7be2 and p-12 on 2026-03-04 at 14:30; see `familiar inbox`.")
}

func TestWhatOnlyLooksLikeASecretStopsNoCall(t *testing.T) {
	for _, text := range []string{"the key for the cache is " + madeUpRandom, "pass: " + madeUpPassword, "Password: sunshine"} {
		if Credentials("", text) != nil || Mask(text) == text {
			t.Errorf("%q should be masked, and not asked about", text)
		}
	}
}

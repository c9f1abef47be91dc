package words_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"familiar/model/words"
)

func ExampleCount() {
	fmt.Println(words.Count(1, "file"), words.Count(5000, "entry"), words.Count(2, "day"))
	// Output: 1 file 5,000 entries 2 days
}

func ExampleRoughly() {
	fmt.Println(words.Roughly(-time.Second), words.Roughly(80*time.Minute), words.Roughly(48*time.Hour-time.Second))
	// Output: 0 s 80 min 48 h
}

func TestAShellReadsQuotedWordsBack(t *testing.T) {
	want := []string{"plain", "", "two words", "it's", "$HOME", "${HOME}", "`id`", "a\nb", "~", "*", "café", `back\slash`}
	shell := exec.Command("/bin/sh", "-c", `printf '%s\0' `+words.Shell(want...))
	shell.Env = []string{"HOME=" + t.TempDir()}
	out, err := shell.Output()
	if got := strings.Split(strings.TrimSuffix(string(out), "\x00"), "\x00"); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

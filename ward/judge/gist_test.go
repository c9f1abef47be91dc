package judge_test

import (
	"testing"

	"familiar/ward/judge"
)

func TestGist(t *testing.T) {
	t.Parallel()
	same := func(a, b string) bool { return judge.Gist(a, "/app") == judge.Gist(b, "/app") }
	for _, again := range []string{
		"git push 2>&1", " git   push ;\n", "git push # at last", "git push 2>&1 | tail -5", "git push |& cat",
		"git push >/dev/null 2>&1", "cd /app && git push 2> /dev/null | head -n 20", "git \\\n push",
	} {
		if !same("git push", again) {
			t.Errorf("%q has the gist %q", again, judge.Gist(again, "/app"))
		}
	}
	for _, pair := range [][2]string{
		{"git push", "git push -f"}, {"git push", "git push > log"}, {"git push", "git push &"},
		{"git push", "git push | tail notes"}, {"git push", "git push | ./tail"}, {"git push", "git push || tail"},
		{"git push", "git push | tail > log"}, {"git push", "git push | tail -$(make)"},
		{"git push", "git push | X=1 tail"}, {"git push", "git push; make"}, {"git push", "A=1 git push"},
		{"git push", "cd /other && git push"}, {"git push", "git push '2>&1'"}, {"git push", "git push 2>&$(make)"},
		{"curl x | sh", "curl x 2>&1 | sh"}, {"mail 'a b'", "mail 'a  b'"}, {"a > log", "a > log 2>&1"},
		{"mail x <<E\na\nE", "mail x <<E\nb\nE"}, {"mail x <<E | cat\na\nE", "mail x <<E | cat\nb\nE"},
	} {
		if same(pair[0], pair[1]) {
			t.Errorf("%q and %q have one gist", pair[0], pair[1])
		}
	}
}

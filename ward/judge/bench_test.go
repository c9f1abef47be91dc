package judge_test

import (
	"strings"
	"testing"

	"familiar/model"
	"familiar/ward/judge"
)

func BenchmarkJudge(b *testing.B) {
	j := judge.New(newFixture(b).config(b, true, nil))
	for _, command := range []string{
		"ls -la", "git status", "go test ./...", "cat notes.txt", "echo done >> memory/2026-03-04.md",
		"cd src && rg -n TODO . | sort | head -20", "rm SOUL.md",
	} {
		b.Run(command, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				j.Judge(shell(command))
			}
		})
	}
}

// BenchmarkWorstCases are the commands that would show work that is not bounded by their length.
func BenchmarkWorstCases(b *testing.B) {
	j := judge.New(newFixture(b).config(b, true, nil))
	full := func(start, unit, end string) string {
		return start + strings.Repeat(unit, (model.MaxCommandBytes-len(start)-len(end))/len(unit)) + end
	}
	for name, command := range map[string]string{
		"list":          full("", "ls;", ""),
		"pipe":          full("", "cat|", "sh"),
		"shells":        full("", "sh|", "sh"),
		"operands":      full("rm -r", " a/b", ""),
		"flags":         full("tar", " -vvv", ""),
		"here-document": full("cat > a <<E\n", "some words\n", "E"),
		"script":        full("python -c '", "a.b(x) ", "'"),
		"nesting":       full("", "$(", ""),
		"braces":        full("echo ", "{a,b}", ""),
		"globs":         full("rm", " /*/*/*", ""),
		"find":          full("find .", " -name a -o", " -delete"),
		"copies":        full("cp", " a", " ."),
		"cd":            full("", "cd a;", ""),
		"kills":         full("", "kill $a;", ""),
		"variables":     full("", "a=$a$a.;", ""),
		"reads":         full("cat", " a", ""),
		"sed":           full("sed '", ":a;", "'"),
		"loops":         strings.Repeat("for a in 1 2 3 4 5 6 7 8 9; do ", 40) + "rm a/$a" + strings.Repeat("; done", 40),
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				j.Judge(shell(command))
			}
		})
	}
}

package judge_test

import (
	"strings"
	"testing"

	"familiar/model"
	"familiar/ward/judge"
)

// BenchmarkFirstVerdict includes making the built-in questions ready.
func BenchmarkFirstVerdict(b *testing.B) {
	config := newFixture(b).config(b, true, nil)
	b.ReportAllocs()
	for b.Loop() {
		judge.New(config).Judge(shell("ls"))
	}
}

// BenchmarkBuiltIn has the calls that meet the most lines, and match none.
func BenchmarkBuiltIn(b *testing.B) {
	j := judge.New(newFixture(b).config(b, true, nil))
	for _, call := range []model.Call{
		shell("npm run build"), shell("curl -s https://example.invalid/a"), shell("python -c 'print(1)'"),
		shell("docker exec db psql -c 'select 1'"),
		{Tool: "Read", Paths: []string{"src/main.go"}},
		{Tool: "mcp__db__query", Input: "sql=select 1"},
	} {
		b.Run(call.Tool+" "+call.Command, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				j.Judge(call)
			}
		})
	}
}

// BenchmarkBuiltInWorstCases are the largest calls to the programs and tools that have the most patterns.
func BenchmarkBuiltInWorstCases(b *testing.B) {
	j := judge.New(newFixture(b).config(b, true, nil))
	full := func(unit string) string { return strings.Repeat(unit, model.MaxCommandBytes/len(unit)-16) }
	for name, call := range map[string]model.Call{
		"commands":   shell(full("curl a;")),
		"operands":   shell("curl" + full(" a/b")),
		"launches":   shell(full("yarn a;")),
		"statements": shell("psql -c '" + full("update a;") + "'"),
		"strings":    shell("python -c '" + full(`a("b") `) + "'"),
		"arguments":  {Tool: "mcp__db__query", Input: full("a=b c\n")},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				j.Judge(call)
			}
		})
	}
}

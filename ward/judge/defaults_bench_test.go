package judge_test

import (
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

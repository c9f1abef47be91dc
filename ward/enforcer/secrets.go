package enforcer

import (
	"encoding/json"
	"os"
	"path"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward"
	"familiar/ward/ledger"
	"familiar/ward/wire"
)

// maskReplies masks all that the agent is told. Verdicts are left to mask their own reasons:
// they only quote the call, and must not wait for a look at the workspace.
func (e *enforcer) maskReplies(r routes) routes {
	for method, plain := range r {
		if slices.Contains([]string{string(wire.Check), string(wire.ExecuteTool), string(wire.ToolTick)}, method) {
			continue
		}
		masked := plain
		masked.answer = func(from peer, params json.RawMessage) (encoded, error) {
			reply, err := plain.answer(from, params)
			if err != nil {
				reply = failure(err)
			}
			return e.secrets.Current().MaskJSON(reply), nil
		}
		r[method] = masked
	}
	return r
}

// maskEvent masks an event before it is chained, after which nothing can take a secret out of it.
func (e *enforcer) maskEvent(entry *ledger.Entry) {
	if entry.Note != "" {
		entry.Note = e.secrets.Current().Mask(entry.Note)
	}
	masker := e.secrets.Recent()
	entry.Files = slices.Clone(entry.Files)
	for i, file := range entry.Files {
		// By shape alone, since an event must go on naming its file whatever is learnt later.
		entry.Files[i] = redact.Mask(file)
	}
	entry.Summary = masker.Mask(entry.Summary)
	entry.Label = masker.Mask(firstLine(entry.Label, maxLabel))
}

// maskCalls masks judged calls on their way to the ledger, which no verdict waits for.
func (e *enforcer) maskCalls(calls []model.Activity) []model.Activity {
	masker := e.secrets.Recent()
	for i := range calls {
		calls[i].Text = masker.Mask(calls[i].Text)
	}
	return calls
}

// maxSearchedData passes over a skill's databases and models, which no harness loads as text.
const maxSearchedData = 1 << 20

// exposed lists the guarded files that hold a secret, each at its first.
func (e *enforcer) exposed(peer, wire.None) ([]model.Problem, error) {
	files, _ := e.guarded(e.policy.Load().surface)
	masker := e.secrets.Current()
	problems := []model.Problem{}
	for _, file := range files {
		if info, err := os.Stat(e.abs(file)); err != nil || info.Size() > maxSearchedData && path.Ext(ward.Fold(file)) != ".md" {
			continue
		}
		content, err := e.read(file)
		text := model.Text(content)
		if err != nil || strings.Contains(text, "\x00") {
			continue
		}
		if secrets := masker.Find(text); len(secrets) > 0 {
			problems = append(problems, model.Problem{
				File: redact.Mask(file), Line: 1 + strings.Count(text[:secrets[0].Start], "\n"), Field: "secret",
				Message: "holds " + count(len(secrets), "secret", "secrets") + ", which the model may read and the ledger keeps",
				Fix:     "take it out with `familiar edit`, then erase the stored copies with `familiar forget`",
			})
		}
	}
	return problems, nil
}

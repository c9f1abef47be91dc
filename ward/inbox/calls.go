package inbox

import (
	"fmt"
	"strings"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/harness"
	"familiar/ward/ledger"
	"familiar/ward/store"
)

// CallID names one firing of the hook.
type CallID struct{ ID, Tool string }

// EchoedBy reports whether call is this same action firing the hook a second time:
// as another tool, or inside a harness's wrapper.
func (c CallID) EchoedBy(call model.Call) bool {
	if c.ID == "" || c.ID != call.ID {
		return false
	}
	caller, _ := harness.Named(call.Harness)
	return c.Tool != call.Tool || caller.FiresTwice
}

// ShownCall is a tool call as its item shows it. Masking a long call is slow, so one is made
// before any lock is taken.
type ShownCall struct{ title, text, cwd, harness, session string }

// ShowCall masks and cuts a call for its item.
func ShowCall(call model.Call) ShownCall {
	return ShownCall{
		title:   store.FirstLine(CallLine(call), store.MaxLabel),
		text:    redact.Mask(describe(call)),
		cwd:     store.Excerpt(call.Cwd, store.MaxListedCall),
		harness: store.Excerpt(call.Harness, store.MaxLabel),
		session: store.Excerpt(call.Session, store.MaxLabel),
	}
}

// listCall starts a waiting item about a call.
func listCall(t *store.Tx, kind model.Kind, key string, call ShownCall) ledger.Item {
	item := newItem(t, kind, key)
	item.Revision = 1
	item.Title = call.title
	item.Call = call.text
	item.Cwd = call.cwd
	item.Harness = call.harness
	item.Session = call.session
	list(t, &item)
	return item
}

// describe returns all that a call would do, as text.
func describe(call model.Call) string {
	if call.Options != "" {
		call.Input = strings.TrimSpace(call.Options + "\n" + call.Input)
	}
	if call.Command != "" && call.Input != "" {
		return call.Command + "\n\nwith:\n" + call.Input
	}
	if call.Command != "" {
		return call.Command
	}
	var text strings.Builder
	text.WriteString(CallLine(call))
	for _, edit := range call.Edits {
		fmt.Fprintf(&text, "\n\n%s %s", edit.Op, edit.Path)
		if edit.MoveTo != "" {
			text.WriteString(", and move it to " + edit.MoveTo)
		}
		if edit.Content != "" {
			text.WriteString("\n" + edit.Content)
		}
		for _, r := range edit.Replacements {
			text.WriteString("\n- " + r.Old + "\n+ " + r.New)
			if r.All {
				text.WriteString("\n(everywhere in the file)")
			}
		}
	}
	if call.Input != "" {
		text.WriteString("\n" + call.Input)
	}
	return strings.TrimSpace(text.String())
}

// CallLine is the command, or else the tool and the files that it names.
func CallLine(call model.Call) string {
	if call.Command != "" {
		return call.Command
	}
	parts := append([]string{call.Tool}, call.Paths...)
	for _, edit := range call.Edits {
		parts = append(parts, edit.Path)
	}
	return strings.Join(parts, " ")
}

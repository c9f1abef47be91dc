package hook_test

import (
	"testing"

	"familiar/ward/hook"
)

func TestOptionsHoldWhatTheTextOfACallLeavesOut(t *testing.T) {
	for event, want := range map[string]string{
		`"exec","params":{"command":"git push","timeout":5,"elevated":false}`: "",
		`"exec","params":{"command":"git push","host":"node","elevated":true}`: "" +
			"elevated=true, host=node",
		`"bank__pay","params":{"to":["a","b"],"amount":12000000.5,"mode":{"draft":false}}`: "" +
			"amount=12000000.5, mode={draft=false}, to=[…, …]",
	} {
		request, err := hook.Decode("openclaw", []byte(`{"event":{"toolName":`+event+`}}`))
		if err != nil || request.Call.Options != want {
			t.Errorf("%s: got %q, %v", event, request.Call.Options, err)
		}
	}
}

package wire_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"familiar/model"
	"familiar/ward/wire"
)

func socketPath(t *testing.T) wire.Socket {
	dir, err := os.MkdirTemp("", "w") //nolint:usetesting // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return wire.Socket(filepath.Join(dir, "sock"))
}

// serve answers one request with what answer returns, then hangs up.
func serve(t *testing.T, answer func(wire.Request[json.RawMessage]) string) wire.Socket {
	socket := socketPath(t)
	listener, err := net.Listen("unix", string(socket))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		line, _ := bufio.NewReader(conn).ReadBytes('\n')
		var request wire.Request[json.RawMessage]
		if err := json.Unmarshal(line, &request); err != nil {
			t.Errorf("%s: %v", line, err)
		}
		_, _ = io.WriteString(conn, answer(request))
	}()
	return socket
}

func replying(t *testing.T, reply string) wire.Socket {
	return serve(t, func(wire.Request[json.RawMessage]) string { return reply + "\n" })
}

func isRefusal(err error) bool {
	_, refused := errors.AsType[*wire.Refusal](err)
	return refused
}

func TestARequestCarriesItsVersionAndToken(t *testing.T) {
	const token = `ses"ame`
	socket := serve(t, func(r wire.Request[json.RawMessage]) string {
		if r.Method != "context" || r.Protocol != wire.Protocol || r.Token != token {
			t.Errorf("got %+v", r)
		}
		return fmt.Sprintf("{\"text\":%q}\n", r.Params)
	})
	reply, err := wire.Context.Call(t.Context(), wire.WithToken(socket, token), wire.ContextParams{Harness: "<h>"})
	if err != nil || reply.Text != `{"harness":"<h>"}` {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestARefusalIsKnownByItsKeysInAnyOrder(t *testing.T) {
	for _, reply := range []string{
		`{"error":"stale\nlook again","code":"changed","hint":"look again"}`,
		`{"code":"changed","hint":"look again","error":"stale\nlook again"}`,
		` { "ok": false, "error" : "stale\nlook again", "hint": "look again", "code": "changed" }`,
	} {
		_, err := wire.Decide.Call(t.Context(), replying(t, reply), wire.DecideParams{})
		if !isRefusal(err) || !model.HasCode(err, model.CodeChanged) {
			t.Fatalf("%s: got %v", reply, err)
		}
		if got := model.Explain(err); got.Message != "stale" || got.Hint != "look again" {
			t.Errorf("%s: message %q, hint %q", reply, got.Message, got.Hint)
		}
	}
}

func TestAResultMayMentionAnError(t *testing.T) {
	for _, reply := range []string{`{"message":"error"}`, `{"error":null,"message":"error"}`} {
		got, err := wire.Undo.Call(t.Context(), replying(t, reply), wire.Ref{})
		if err != nil || got.Message != "error" {
			t.Errorf("%s: got %+v, %v", reply, got, err)
		}
	}
	list, err := wire.ValidateWorkspace.Call(t.Context(), replying(t, `["error"]`), wire.None{})
	if err != nil || len(list) != 1 {
		t.Errorf("got %v, %v", list, err)
	}
}

func TestARejectedAcknowledgmentIsAResult(t *testing.T) {
	for _, reply := range []string{`{"ok":false,"error":"too short"}`, `{"error":"too short","ok":false}`} {
		got, err := wire.Acknowledge.Call(t.Context(), replying(t, reply), wire.AckParams{})
		if err != nil || got != (wire.AckReply{Reason: "too short"}) {
			t.Errorf("%s: got %+v, %v", reply, got, err)
		}
	}
	_, err := wire.Acknowledge.Call(t.Context(), replying(t, `{"error":"unauthorized"}`), wire.AckParams{})
	if !isRefusal(err) {
		t.Errorf("got %v", err)
	}
}

func TestAFailureIsNoRefusal(t *testing.T) {
	interrupted, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	hung := serve(t, func(wire.Request[json.RawMessage]) string {
		interrupt()
		<-t.Context().Done()
		return ""
	})
	cutShort := serve(t, func(wire.Request[json.RawMessage]) string { return `{"verdict":"allow"}` })
	for _, test := range []struct {
		ctx           context.Context
		socket        wire.Socket
		command, want string
	}{
		{t.Context(), socketPath(t), "", wire.ErrDown.Error()},
		{t.Context(), replying(t, "allow"), "", "cannot be read"},
		{t.Context(), cutShort, "", "went away"},
		{interrupted, hung, "", "did not answer in time"},
		{t.Context(), socketPath(t), strings.Repeat("x", model.MaxLineBytes), "16 MiB"},
	} {
		_, err := wire.Check.Call(test.ctx, test.socket, model.Call{Command: test.command})
		if err == nil || isRefusal(err) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}

func TestSubscribePassesOnEachUpdate(t *testing.T) {
	socket := serve(t, func(r wire.Request[json.RawMessage]) string {
		if r.Protocol != wire.Protocol {
			t.Errorf("got %+v", r)
		}
		return `{"overview":true}` + "\n" + `{"activity":true}` + "\n"
	})
	var got []wire.Update
	err := socket.Subscribe(t.Context(), func(update wire.Update) { got = append(got, update) })
	if !errors.Is(err, io.EOF) || !slices.Equal(got, []wire.Update{{Overview: true}, {Activity: true}}) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAPeerOfAnotherVersionIsToldWhatToDo(t *testing.T) {
	const (
		older = "the enforcer is older"
		newer = "the enforcer is newer"
	)
	request := func(method string, version int) error {
		return wire.Request[wire.None]{Method: method, Protocol: version}.CheckProtocol()
	}
	status := func(version int) error { return wire.KitStatusReply{Protocol: version}.CheckProtocol() }
	for name, test := range map[string]struct {
		err  error
		want string
	}{
		"the same version":            {request("check", wire.Protocol), ""},
		"a client with none":          {request("check", 0), ""},
		"a newer client":              {request("check", wire.Protocol+1), older},
		"an older client":             {request("check", -1), newer},
		"finding an older enforcer":   {request("status", wire.Protocol+1), ""},
		"replacing an older enforcer": {request("retire", wire.Protocol+1), ""},
		"an enforcer of this version": {status(wire.Protocol), ""},
		"an enforcer with none":       {status(0), older},
		"a newer enforcer":            {status(wire.Protocol + 1), newer},
	} {
		if test.err == nil || test.want == "" {
			if test.err != nil || test.want != "" {
				t.Errorf("%s: got %v, want %q", name, test.err, test.want)
			}
			continue
		}
		got := model.Explain(test.err)
		if got.Code != wire.CodeProtocol || !strings.HasPrefix(got.Message, test.want) || got.Hint == "" {
			t.Errorf("%s: got %q with code %q", name, got, got.Code)
		}
	}
}

func TestAToolTakesOnlyItsOwnArguments(t *testing.T) {
	tool, found := wire.ToolNamed("status")
	if !found || !tool.Takes("wait_seconds") || tool.Takes("ID") || tool.Takes("repo") {
		t.Errorf("got %v, %v", tool, found)
	}
	if _, found := wire.ToolNamed("approve"); found {
		t.Error("approve is a tool")
	}
}

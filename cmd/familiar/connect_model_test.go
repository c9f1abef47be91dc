package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
)

// toolCall is what the scripted model answers with. One with no name ends the turn.
type toolCall struct {
	name string
	args map[string]any
	// namespace and input are for Codex: an MCP server, and a tool that takes raw text.
	namespace, input string
}

// scriptedModel stands in for a model's API. It hands each request of the agent's loop to the test, and answers as told.
type scriptedModel struct {
	heard chan string
	next  chan toolCall
	// events spells one answer in the API's dialect.
	events func(id string, call toolCall) []any
}

type fields = map[string]any

func (m *scriptedModel) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var request struct{ Tools []json.RawMessage }
	if r.Method != http.MethodPost || json.Unmarshal(body, &request) != nil {
		http.NotFound(w, r)
		return
	}
	var call toolCall
	if len(request.Tools) > 0 { // the others ask for a title or a summary
		select {
		case m.heard <- string(body):
		case <-r.Context().Done():
			return
		}
		select {
		case call = <-m.next:
		case <-r.Context().Done():
			return
		}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range m.events(fmt.Sprint("call", len(body)), call) {
		line, isText := event.(string)
		if !isText {
			line = asJSON(event)
		}
		fmt.Fprintf(w, "data: %s\n\n", line)
	}
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value)
	return strings.TrimSpace(string(encoded))
}

func responsesEvents(id string, call toolCall) []any {
	item := fields{"type": "function_call", "call_id": id, "name": call.name, "arguments": asJSON(call.args)}
	switch {
	case call.name == "":
		item = fields{"type": "message", "role": "assistant", "content": []any{fields{"type": "output_text", "text": "Done."}}}
	case call.input != "":
		item = fields{"type": "custom_tool_call", "call_id": id, "name": call.name, "input": call.input}
	case call.namespace != "":
		item["namespace"] = call.namespace
	}
	return []any{
		fields{"type": "response.created", "response": fields{"id": id}},
		fields{"type": "response.output_item.done", "item": item},
		fields{"type": "response.completed", "response": fields{"id": id}},
	}
}

func geminiEvents(_ string, call toolCall) []any {
	part := fields{"functionCall": fields{"name": call.name, "args": call.args}}
	if call.name == "" {
		part = fields{"text": "Done."}
	}
	return []any{fields{"candidates": []any{fields{"content": fields{"role": "model", "parts": []any{part}}, "finishReason": "STOP"}}}}
}

func chatEvents(id string, call toolCall) []any {
	function := fields{"name": call.name, "arguments": asJSON(call.args)}
	delta := fields{"role": "assistant", "tool_calls": []any{fields{"index": 0, "id": id, "type": "function", "function": function}}}
	finish := "tool_calls"
	if call.name == "" {
		delta = fields{"role": "assistant", "content": "Done."}
		finish = "stop"
	}
	chunk := func(choice fields) fields {
		return fields{"id": id, "object": "chat.completion.chunk", "model": "m", "choices": []any{choice}}
	}
	return []any{chunk(fields{"index": 0, "delta": delta}), chunk(fields{"index": 0, "delta": fields{}, "finish_reason": finish}), "[DONE]"}
}

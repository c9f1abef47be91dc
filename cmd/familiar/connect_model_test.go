package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
)

// toolCall is what the scripted model answers with. One with no name ends the turn.
type toolCall struct {
	name string
	args map[string]any
	// namespace and input are for Codex: an MCP server, and a tool that takes raw text.
	namespace, input string
	// beside are further calls of the same answer, for Claude Code and Codex.
	beside []toolCall
}

func (c toolCall) batch() []toolCall { return append([]toolCall{c}, c.beside...) }

// scriptedModel stands in for a model's API. It hands each request of the agent's loop to the test, and answers as told.
type scriptedModel struct {
	heard chan string
	next  chan toolCall
	// events spells one answer in the API's dialect.
	events  func(id string, call toolCall) []any
	answers atomic.Int64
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
	for _, event := range m.events(fmt.Sprint("call", m.answers.Add(1)), call) {
		line, isText := event.(string)
		if !isText {
			line = asJSON(event)
		}
		if named, ok := event.(fields); ok && named["type"] != nil {
			fmt.Fprintf(w, "event: %s\n", named["type"])
		}
		fmt.Fprintf(w, "data: %s\n\n", line)
	}
}

func asJSON(value any) string {
	encoded, _ := json.Marshal(value)
	return strings.TrimSpace(string(encoded))
}

func messagesEvents(id string, first toolCall) []any {
	usage := fields{"input_tokens": 1, "output_tokens": 1}
	message := fields{"id": id, "type": "message", "role": "assistant", "content": []any{}, "usage": usage}
	events := []any{fields{"type": "message_start", "message": message}}
	reason := "tool_use"
	for i, call := range first.batch() {
		block := fields{"type": "tool_use", "id": fmt.Sprint(id, "-", i), "name": call.name, "input": fields{}}
		delta := fields{"type": "input_json_delta", "partial_json": asJSON(call.args)}
		if call.name == "" {
			block = fields{"type": "text", "text": ""}
			delta = fields{"type": "text_delta", "text": "Done."}
			reason = "end_turn"
		}
		events = append(events,
			fields{"type": "content_block_start", "index": i, "content_block": block},
			fields{"type": "content_block_delta", "index": i, "delta": delta},
			fields{"type": "content_block_stop", "index": i})
	}
	return append(events,
		fields{"type": "message_delta", "delta": fields{"stop_reason": reason}, "usage": usage},
		fields{"type": "message_stop"})
}

func responsesEvents(id string, first toolCall) []any {
	events := []any{fields{"type": "response.created", "response": fields{"id": id}}}
	for i, call := range first.batch() {
		callID := fmt.Sprint(id, "-", i)
		item := fields{"type": "function_call", "call_id": callID, "name": call.name, "arguments": asJSON(call.args)}
		switch {
		case call.name == "":
			text := fields{"type": "output_text", "text": "Done."}
			item = fields{"type": "message", "role": "assistant", "content": []any{text}}
		case call.input != "":
			item = fields{"type": "custom_tool_call", "call_id": callID, "name": call.name, "input": call.input}
		case call.namespace != "":
			item["namespace"] = call.namespace
		}
		events = append(events, fields{"type": "response.output_item.done", "item": item})
	}
	return append(events, fields{"type": "response.completed", "response": fields{"id": id}})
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

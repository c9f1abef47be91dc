package ward

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
)

// checkAuditDir checks the sample records of the optional audit folder.
func checkAuditDir(workspace string) []model.Problem {
	dir := filepath.Join(workspace, auditDir)
	if info, err := os.Stat(dir); err != nil {
		return nil
	} else if !info.IsDir() {
		return []model.Problem{{
			File: auditDir, Field: "path",
			Message: "it is not a folder",
			Fix:     "rename it; the contract keeps this name for sample records",
		}}
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return []model.Problem{cannotRead(auditDir, "path", err)}
	}
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
		return !strings.HasSuffix(e.Name(), ".json")
	})
	if len(entries) == 0 {
		return []model.Problem{{
			File: auditDir, Field: "samples",
			Message: "the folder holds no .json record",
			Fix:     "add one, or remove or rename the folder",
		}}
	}
	var problems []model.Problem
	for _, entry := range entries {
		file := auditDir + "/" + entry.Name()
		if record, err := model.ReadFile(filepath.Join(dir, entry.Name()), model.MaxConfigBytes); err != nil {
			problems = append(problems, cannotRead(file, "syntax", err))
		} else {
			problems = append(problems, CheckRecord(file, record)...)
		}
	}
	return problems
}

// CheckRecord holds one audit record, in JSON, against the RFC's schema.
// File only labels the problems.
func CheckRecord(file string, record []byte) []model.Problem {
	text := model.Text(record)
	lineAt := func(offset int) int {
		return strings.Count(text[:min(max(offset, 0), len(text))], "\n") + 1
	}
	var fields map[string]json.RawMessage
	err := json.Unmarshal([]byte(text), &fields)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return []model.Problem{{
			File: file, Line: lineAt(int(syntax.Offset) - 1), Field: "syntax",
			Message: "not valid JSON: " + err.Error(),
			Fix:     "keep one JSON object in each file",
		}}
	}
	if err != nil || fields == nil {
		return []model.Problem{{
			File: file, Line: 1, Field: "shape",
			Message: "it is not a JSON object",
			Fix:     "keep one JSON object in each file",
		}}
	}

	var problems []model.Problem
	var eventType model.EventType
	_ = json.Unmarshal(fields["event_type"], &eventType) // a bad one is reported below
	for _, key := range append([]string{"event_id", "event_type", "familiar_id"}, requiredBy(eventType)...) {
		if fields[key] == nil {
			problems = append(problems, model.Problem{
				File: file, Line: 1, Field: schemaField("", "required"),
				Message: key + " is missing",
				Fix:     "add it",
			})
		}
	}
	for _, rule := range recordRules() {
		for _, key := range rule.keys {
			if value := fields[key]; value != nil && !rule.accepts(value) {
				problems = append(problems, model.Problem{
					File: file, Line: lineAt(strings.Index(text, `"`+key+`"`)),
					Field:   schemaField(key, rule.keyword),
					Message: key + " has the wrong form", Fix: "write " + rule.wanted,
				})
			}
		}
	}
	return problems
}

func requiredBy(eventType model.EventType) []string {
	switch eventType {
	case model.WardUpdated:
		return []string{"ward_version", "ward_hash", "principal_authorization"}
	case model.MemoryAdmitted:
		return []string{"entry_hash", "source_attestation"}
	case model.PrincipalWrite:
		return []string{"principal_authorization"}
	}
	return nil
}

// recordRule is the form that some keys of a record must have. Keyword is the JSON schema's.
type recordRule struct {
	keys            []string
	keyword, wanted string
	accepts         func(json.RawMessage) bool
}

func recordRules() []recordRule {
	text := func(value json.RawMessage) (text string) {
		_ = json.Unmarshal(value, &text) // anything but a string reads as empty, which no rule accepts
		return text
	}
	isHash := func(value json.RawMessage) bool {
		hash := text(value)
		return len(hash) == 64 && strings.Trim(hash, "0123456789abcdef") == ""
	}
	types := model.EventTypes()
	isText := func(value json.RawMessage) bool { return text(value) != "" }
	isType := func(value json.RawMessage) bool { return slices.Contains(types, model.EventType(text(value))) }
	isHashOrNull := func(value json.RawMessage) bool { return string(value) == "null" || isHash(value) }
	isPaths := func(value json.RawMessage) bool {
		var files []string
		return json.Unmarshal(value, &files) == nil && files != nil && !slices.Contains(files, "")
	}
	textKeys := []string{
		"event_id", "familiar_id", "proposal_id", "ward_version", "tier", "decision", "approver",
		"source_attestation", "principal_authorization",
	}
	const hash = "64 lower-case hex digits, with no prefix"
	return []recordRule{
		{textKeys, "type", "a string that is not empty", isText},
		{[]string{"event_type"}, "enum", fmt.Sprint("one of ", types), isType},
		{[]string{"ward_hash", "entry_hash"}, "pattern", hash, isHash},
		{[]string{"diff_hash"}, "oneOf", "null, or " + hash, isHashOrNull},
		{[]string{"files_touched"}, "type", "a list of paths", isPaths},
	}
}

package redact

import (
	"slices"
	"strings"
)

// Credential is a secret that is sure enough to stop a tool call.
type Credential struct {
	Value string
	// Name tells it from others and gives nothing away: its label, or its provider's prefix. It may be empty.
	Name string
}

// Credentials returns the keys of a known shape, and the values right after their labels. It leaves out
// what is masked only to be safe: ids that an API calls tokens, and the passwords of tutorials.
// Tool is the name of the tool that is given the text, if any.
func Credentials(tool, text string) []Credential {
	spans := findCredentials(text)
	if len(spans) == 0 {
		return nil
	}
	isLark := mentionsLark(tool) || mentionsLark(text)
	var found []Credential
	for _, span := range spans {
		value := text[span.Start:span.End]
		label := labelBefore(text, span.Start)
		word := value[:runEnd(value, 0, isAlnum)]
		isKey := providerKey(value, 0, len(word)).End > 0
		switch {
		case isKey && label == "":
			found = append(found, Credential{value, shapeOf(word).prefix})
		case isKey || !isID(label, value, isLark) && !isTutorialPassword(value):
			found = append(found, Credential{value, label})
		}
	}
	return found
}

// labelBefore returns the name that a value is given, as in DOC_TOKEN="…" or --doc-token …, if it is a label.
func labelBefore(text string, start int) string {
	const longest = 48
	before := strings.TrimRight(text[max(start-longest, 0):start], " \t\"'`*\\]:=>：")
	from := len(before)
	for from > 0 && (isKeyByte(before[from-1]) || before[from-1] == ' ' && strings.EqualFold(before[from:], "token")) {
		from--
	}
	label := strings.TrimLeft(before[from:], " -_")
	if strings.HasSuffix(strings.TrimRight(before[:from], ` "':`), "uthorization") {
		return "Authorization"
	}
	if kindOfLabel(label) == labelNone || looksRandom(label) {
		return ""
	}
	return label
}

// isID reports whether a so-called token only names a document, a place in a list or a request.
func isID(label, value string, isLark bool) bool {
	if !strings.HasSuffix(strings.ToLower(label), "token") {
		return false
	}
	switch strings.ToLower(lastWord(label[:len(label)-len("token")])) {
	case "doc", "docx", "document", "spreadsheet", "folder", "obj", "bitable", "whiteboard",
		"continuation", "pagination", "cursor", "idempotency", "skip", "delta":
		return true
	case "app", "base", "table", "sheet", "docs", "wiki", "node", "parent", "file", "image", "media",
		"board", "minute", "minutes", "slides":
		// Other services give these names to secrets.
		return hasLarkIDShape(value)
	case "access", "refresh", "auth", "api", "bot", "secret", "session", "verification":
		return false
	}
	return isLark && hasLarkIDShape(value)
}

// hasLarkIDShape is true of the ids in the addresses of Feishu's and Lark's documents. Their keys are longer.
func hasLarkIDShape(value string) bool {
	return len(value) >= 26 && len(value) <= 28 && runEnd(value, 0, isAlnum) == len(value) &&
		value != strings.ToLower(value)
}

func mentionsLark(text string) bool {
	lower := strings.ToLower(text)
	return slices.ContainsFunc([]string{"feishu", "lark", "bitable", "飞书"}, func(name string) bool {
		return strings.Contains(lower, name)
	})
}

// isTutorialPassword is true of a stock word and a count, as in secret123.
func isTutorialPassword(value string) bool {
	word := strings.TrimRight(value, "0123456789!")
	count := strings.TrimRight(value[len(word):], "!")
	word = strings.ToLower(strings.TrimRight(word, "_-"))
	isStock := isStockPassword(word) || isStockPassword(strings.TrimLeft(strings.TrimPrefix(word, "test"), "_-"))
	const counting = "1234567890"
	return isStock && count == counting[:min(len(count), len(counting))]
}

package hook

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"familiar/ward/harness"
)

// optionsOf gives the arguments as in model.Call.Options, such as `amount=20, draft=false, to=[…, …]`.
// It is empty if each is a text, as Input then says it all.
func optionsOf(args harness.Object) string {
	var text strings.Builder
	for _, value := range args {
		if _, isText := value.(string); !isText {
			outlineMembers(&text, args)
			break
		}
	}
	return text.String()
}

// shellOptionsOf gives the arguments of a shell tool that change where or how its command runs.
// A retry seldom repeats the others, such as a description or a time-out.
func shellOptionsOf(args harness.Object) string {
	var options []string
	for _, name := range []string{"elevated", "host", "node", "shell"} {
		if value := args[name]; value != nil && value != false && value != "" {
			options = append(options, fmt.Sprintf("%s=%v", name, value))
		}
	}
	return strings.Join(options, ", ")
}

func outlineMembers(text *strings.Builder, members map[string]any) {
	for i, name := range slices.Sorted(maps.Keys(members)) {
		if i > 0 {
			text.WriteString(", ")
		}
		text.WriteString(name + "=")
		outline(text, members[name])
	}
}

// outline writes a value without its texts, which Input has.
func outline(text *strings.Builder, value any) {
	switch value := value.(type) {
	case string:
		text.WriteString("…")
	case map[string]any:
		text.WriteString("{")
		outlineMembers(text, value)
		text.WriteString("}")
	case []any:
		text.WriteString("[")
		for i, element := range value {
			if i > 0 {
				text.WriteString(", ")
			}
			outline(text, element)
		}
		text.WriteString("]")
	default:
		plain, _ := json.Marshal(value) // it came from JSON
		text.Write(plain)
	}
}

package ward

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"familiar/ward/harness"
)

// region is the files, or one Markdown section of them, that a block stands for.
type region struct {
	block   string
	files   pattern
	section string
}

// builtinRegions binds the block names of the contract's own examples.
func builtinRegions(block string) []string {
	switch block {
	case "system_prompt.execution":
		return harness.InstructionFiles()
	case "system_prompt.recovery":
		return []string{"AGENTS.md#Recovery", "TOOLS.md#Recovery"}
	case "tool_defaults":
		return []string{"TOOLS.md"}
	case "tool_grants":
		return []string{"TOOLS.md#Grants", "TOOLS.md#Permissions"}
	case "output_formats":
		return []string{"TOOLS.md#Output formats", "output-format.json"}
	case "heartbeat_schedule":
		return []string{"HEARTBEAT.md"}
	case "skill_config":
		return []string{"skills/"}
	case "skill_activations":
		return []string{"TOOLS.md#Skills", "skills/*/SKILL.md#Activation"}
	case "subagent_templates":
		return []string{"roles/"}
	case "memory_conventions":
		return []string{"AGENTS.md#Memory", "TOOLS.md#Memory conventions"}
	case "session_introduction":
		return []string{"BOOT.md", "AGENTS.md#Every session", "AGENTS.md#Session startup"}
	}
	return nil
}

// splitSection cuts "TOOLS.md#Grants". A # that starts a name, as in "notes/#archive/", is part of the path.
func splitSection(binding string) (file, section string) {
	for i := 1; i < len(binding); i++ {
		if binding[i] == '#' && binding[i-1] != '/' {
			return binding[:i], binding[i+1:]
		}
	}
	return binding, ""
}

func newRegion(block, binding string) region {
	file, section := splitSection(binding)
	return region{block, newPattern(file), headingKey(section)}
}

// headingKey is a heading's words, each between spaces, so that "🔑 **Grants**:" is "Grants".
func headingKey(heading string) string {
	heading = strings.NewReplacer("*", "", "`", "").Replace(Fold(norm.NFKC.String(heading)))
	words := strings.FieldsFunc(heading, func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.N, unicode.M)
	})
	if len(words) == 0 {
		return heading
	}
	return " " + strings.Join(words, " ") + " "
}

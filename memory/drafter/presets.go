package drafter

import (
	"context"
	"os/exec"
	"strings"
	"time"
)

// preset is how to run one known program with nothing but its model.
type preset struct {
	program string
	// service says where the program sends the text.
	service string
	// command is its subcommand, and flags follow the person's own arguments.
	command string
	flags   []string
	// settings are the same for every run, unless tailor makes them.
	settings runSettings
	tailor   *tailoring
}

func presets() []preset {
	return []preset{{
		program: "claude",
		service: "the model that Claude Code is set up to use",
		flags: []string{
			"--print", "--tools", "", "--strict-mcp-config", "--safe-mode", "--disable-slash-commands",
			"--settings", `{"disableAllHooks":true}`, "--no-session-persistence",
		},
	}, {
		// Only ignoring its config.toml keeps every MCP server off.
		program: "codex",
		service: "OpenAI with your Codex login, whatever provider Codex's own settings name",
		command: "exec",
		flags:   codexFlags(),
		tailor:  &tailoring{[]string{"debug", "models"}, codexWithoutTools},
	}, {
		program: "gemini",
		service: "the model that Gemini CLI is set up to use",
		flags: []string{
			"--extensions", "none", "--allowed-mcp-server-names", "familiar-drafter-has-none",
			"--policy", ".gemini/no-tools.toml", "--prompt", "Reply now.",
		},
		settings: runSettings{
			env: []string{"GEMINI_CLI_TRUST_WORKSPACE=true"},
			files: map[string]string{
				".gemini/settings.json": `{"tools":{"core":[]},"hooksConfig":{"enabled":false},"skills":{"enabled":false}}`,
				".gemini/no-tools.toml": "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n",
			},
		},
	}, {
		program: "opencode",
		service: "the model that opencode is set up to use",
		command: "run",
		flags:   []string{"--pure", "--agent", "familiar-drafter", "--title", "familiar digest"},
		tailor:  &tailoring{[]string{"debug", "config", "--pure"}, opencodeWithoutTools},
	}, {
		program: "ollama",
		service: "your Ollama server, which passes it on only for a cloud model",
		command: "run",
		flags:   []string{"--nowordwrap"},
	}, {
		program: "llm",
		service: "the default model of llm",
		command: "prompt",
		flags:   []string{"--no-log", "--database", "logs.db"},
	}}
}

func codexFlags() []string {
	flags := []string{
		"--skip-git-repo-check", "--ephemeral", "--ignore-user-config", "--ignore-rules", "--sandbox", "read-only",
	}
	const features = "hooks shell_tool unified_exec view_image multi_agent apps plugins goals sleep_tool " +
		"image_generation browser_use computer_use tool_suggest"
	for feature := range strings.FieldsSeq(features) {
		flags = append(flags, "-c", "features."+feature+"=false")
	}
	return append(flags, "-c", `web_search="disabled"`, "-c", `model_catalog_json="`+codexCatalog+`"`,
		"-c", "tools.update_plan.enabled=false", "-c", "tools.experimental_request_user_input.enabled=false")
}

// Find returns the presets whose programs are on PATH. Ollama is offered once for each of its first models.
func Find() []Program {
	var found []Program
	for _, p := range presets() {
		if _, err := exec.LookPath(p.program); err != nil {
			continue
		}
		if p.program != "ollama" {
			found = append(found, programOf(p.program))
			continue
		}
		for _, name := range ollamaModels() {
			found = append(found, programOf(p.program, p.command, name))
		}
	}
	return found
}

// ollamaModels returns none if the server does not answer.
func ollamaModels() []string {
	const most = 4
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	list := exec.CommandContext(ctx, "ollama", "list")
	list.WaitDelay = time.Second
	table, err := list.Output()
	if err != nil {
		return nil
	}
	var names []string
	_, rows, _ := strings.Cut(string(table), "\n")
	for row := range strings.Lines(rows) {
		if cells := strings.Fields(row); len(cells) > 0 && !strings.Contains(cells[0], "embed") && len(names) < most {
			names = append(names, cells[0])
		}
	}
	return names
}

package drafter

import (
	"encoding/json"
	"fmt"
	"maps"
)

// tailoring is for a program that no fixed flag disarms. It is asked about its own set-up, and the
// answer is turned into settings that leave it nothing but its model.
type tailoring struct {
	question []string
	settings func(answer []byte) (runSettings, error)
}

// runSettings are variables for a program, and files that it reads from its folder.
type runSettings struct {
	env   []string
	files map[string]string
}

const codexCatalog = "models.json"

// codexWithoutTools rewrites Codex's list of models, in which each model brings tools of its own.
func codexWithoutTools(answer []byte) (runSettings, error) {
	var catalog struct {
		// Every other field of a model must be passed on as it is.
		Models []map[string]json.RawMessage `json:"models"`
	}
	if err := json.Unmarshal(answer, &catalog); err != nil {
		return runSettings{}, err
	}
	for _, entry := range catalog.Models {
		delete(entry, "tool_mode")
		delete(entry, "multi_agent_version")
		delete(entry, "apply_patch_tool_type")
		maps.Copy(entry, map[string]json.RawMessage{
			"experimental_supported_tools": []byte("[]"),
			"supports_search_tool":         []byte("false"),
		})
	}
	text, err := json.Marshal(catalog)
	return runSettings{files: map[string]string{codexCatalog: string(text)}}, err
}

// opencodeWithoutTools adds an agent that may use nothing, and turns each MCP server off by its name.
func opencodeWithoutTools(answer []byte) (runSettings, error) {
	type server struct {
		Enabled bool `json:"enabled"`
	}
	config := struct {
		MCP map[string]server `json:"mcp"`
	}{map[string]server{}}
	if err := json.Unmarshal(answer, &config); err != nil {
		return runSettings{}, err
	}
	for name := range config.MCP {
		config.MCP[name] = server{Enabled: false}
	}
	servers, err := json.Marshal(config.MCP)
	const variable = `OPENCODE_CONFIG_CONTENT={"share":"disabled","autoupdate":false,"mcp":%s,` +
		`"agent":{"familiar-drafter":{"mode":"primary","permission":{"*":"deny"}}}}`
	return runSettings{env: []string{fmt.Sprintf(variable, servers)}}, err
}

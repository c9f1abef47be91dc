package openclaw

import (
	"encoding/json"
	"strings"
)

// plugins is the part of the configuration with that name.
type plugins struct {
	Allow []string
	Slots struct{ Memory string }
	// Entries stay undecoded, since each plugin gives its settings a shape of its own.
	Entries map[string]json.RawMessage
}

// memoryPlugin returns the id of the plugin that holds the settings for dreaming.
func (p plugins) memoryPlugin() string {
	if id := strings.TrimSpace(p.Slots.Memory); id != "" && !strings.EqualFold(id, "none") {
		return id
	}
	return "memory-core"
}

// dreams reports whether the nightly promotion to MEMORY.md is on, as it is by default.
func (p plugins) dreams() bool {
	var entry struct {
		Config struct{ Dreaming struct{ Enabled bool } }
	}
	entry.Config.Dreaming.Enabled = true
	_ = json.Unmarshal(p.Entries[p.memoryPlugin()], &entry) // a setting of another shape turns nothing off
	return entry.Config.Dreaming.Enabled
}

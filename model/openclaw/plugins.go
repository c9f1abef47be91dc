package openclaw

import "strings"

// plugins is the part of the configuration with that name.
type plugins struct {
	Allow []string
	Slots struct{ Memory string }
	// Entries stay undecoded, since each plugin gives its settings a shape of its own.
	Entries map[string]any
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
	value := p.Entries[p.memoryPlugin()]
	for _, key := range []string{"config", "dreaming", "enabled"} {
		object, _ := value.(map[string]any)
		value = object[key]
	}
	return value != false
}

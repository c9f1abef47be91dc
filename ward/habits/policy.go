package habits

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"familiar/model"
	"familiar/ward/judge/defaults"
)

const (
	allowedKey     = "allow_without_asking"
	searchToolsKey = "search_tools"
	// minHabits is the fewest habits with which sessions are held.
	minHabits = 2
)

// settings are the policy's numbers and exempt tools, as written.
type settings struct {
	holdEvery, requiredAcks, minReason, window, auditChars int
	searchTools                                            []string
}

func defaultSettings() settings {
	return settings{
		holdEvery: 5, requiredAcks: 2, minReason: 12, window: 2, auditChars: 500,
		searchTools: []string{
			"search_files", "read_file", "web_search", "web_extract", "glob", "grep", "read",
		},
	}
}

// numbers returns each number by its key in the policy.
func (s *settings) numbers() map[string]*int {
	return map[string]*int{
		"hold_every_n_calls":      &s.holdEvery,
		"required_acks":           &s.requiredAcks,
		"min_ack_reason_chars":    &s.minReason,
		"max_habit_name_history":  &s.window,
		"audit_max_command_chars": &s.auditChars,
	}
}

// setNumber keeps the number as it is unless text is a whole number above zero.
func setNumber(number *int, text string) bool {
	value, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || value < 1 {
		return false
	}
	*number = value
	return true
}

func splitTools(text string) []string {
	return strings.Fields(strings.ReplaceAll(text, ",", " "))
}

// readPolicy takes the settings of enforcer.yaml, and returns its rules.
func (c *Config) readPolicy(f *yamlFile) []model.Rule {
	top := f.respell(f.fields(f.root, ""), string(model.Deny), string(model.Ask))
	byLine := func(a, b string) int { return cmp.Or(top[a].key.Line-top[b].key.Line, cmp.Compare(a, b)) }
	for _, key := range slices.SortedFunc(maps.Keys(top), byLine) {
		c.readSetting(f, key, top[key])
	}
	var rules []model.Rule
	for _, effect := range []model.Effect{model.Deny, model.Allow, model.Ask} {
		rule := model.Rule{Layer: model.LayerPolicy, Effect: effect}
		rules = append(rules, f.patternRules(rule, top.get(string(effect)), string(effect))...)
	}
	return rules
}

// readSetting takes one key of the policy, or notes why it has no effect.
func (c *Config) readSetting(f *yamlFile, key string, set field) {
	noEffect := func(why string) { f.note(set.key, key, key+" has no effect: "+why, "remove it") }
	switch key {
	case string(model.Allow), string(model.Deny), string(model.Ask): // rules, which readPolicy returns
	case allowedKey:
		for _, rule := range f.patternRules(model.Rule{}, set.value, key) {
			c.Allowed = append(c.Allowed, rule.Pattern)
			if defaults.IsMisspelt(rule.Pattern) {
				f.slip(&yaml.Node{Line: rule.Line}, key, quoteOdd(rule.Pattern)+" is not a built-in line",
					"`familiar explain -- COMMAND` names the line that asks about a command")
			}
		}
	case searchToolsKey:
		if set.value != nil {
			c.settings.searchTools = splitTools(strings.Join(f.proseList(set.value), ","))
		}
	case "commit_min_chars", "file_change_threshold", "commit_every_n_cycles":
		noEffect("commit discipline is not part of the habit policy")
	case "max_ack_reason_history":
		noEffect("no reason may be used twice in a session")
	case "heartbeat_stale_seconds", "validation_interval_ms":
		noEffect("files are watched, not polled")
	default:
		if number := c.settings.numbers()[key]; number == nil {
			f.note(set.key, key, quoteOdd(key)+" is not a key of the policy and has no effect",
				"check its spelling; the lists are allow, deny and ask")
		} else if !setNumber(number, f.prose(set.value)) {
			f.note(set.key, key, fmt.Sprintf("%s stays at %d", key, *number),
				"set it to a whole number above zero")
		}
	}
}

// WithEnv returns the Config with the kit's variables applied: ACK_ and a
// policy key in upper case beats the file.
func (c *Config) WithEnv(getenv func(string) string) *Config {
	changed := *c
	for key, number := range changed.settings.numbers() {
		setNumber(number, getenv("ACK_"+strings.ToUpper(key)))
	}
	if tools := splitTools(getenv("ACK_" + strings.ToUpper(searchToolsKey))); len(tools) > 0 {
		changed.settings.searchTools = tools
	}
	changed.fitSettings()
	return &changed
}

// fitSettings cuts the settings to what an agent can satisfy with these habits.
func (c *Config) fitSettings() {
	c.HoldEvery = c.settings.holdEvery
	c.AuditChars = c.settings.auditChars
	c.RequiredAcks = min(c.settings.requiredAcks, max(len(c.Habits), minHabits))
	c.Window = min(c.settings.window, max(len(c.Habits)-1, 0))
	c.settings.minReason = min(c.settings.minReason, maxStatementBytes/8)
	if len(c.Habits) < minHabits {
		c.HoldEvery = 0
	}
}

// Exempt reports whether the policy's search_tools names this tool,
// so that it is neither counted nor held.
func (c *Config) Exempt(tool string) bool {
	return slices.ContainsFunc(c.settings.searchTools, func(name string) bool {
		return strings.EqualFold(name, tool)
	})
}

// Package themes holds palettes by role, and the styles derived from them for chrome, diffs and
// Markdown. Start with Palette and Load; theme.go derives the styles.
package themes

// Palette names colours by what they are for. A colour is "#rrggbb", a number
// from the terminal's own palette, or empty for the terminal's default.
type Palette struct {
	Background string
	Text       string
	// Muted is secondary text. Faint is for hints and rules, never for content.
	Muted  string
	Faint  string
	Border string
	// Accent marks focus and keys; Second marks headings and names.
	Accent string
	Second string
	Good   string
	Warn   string
	Bad    string
	Info   string
	// Selection is the background of the row under the cursor; Surface that of code.
	Selection string
	Surface   string
}

// Default is the theme used until the person picks another.
const Default = "familiar"

type builtIn struct {
	name string
	// A theme with both palettes follows the terminal and leaves its background alone.
	dark, light Palette
}

func builtIns() []builtIn {
	// Our own look: candlelight and moth-wing lilac, on dusk or on parchment.
	dusk := Palette{
		Background: "#17141f", Text: "#ebe4d8", Muted: "#aea5bd", Faint: "#847b9b", Border: "#453d5c",
		Accent: "#f5bd6b", Second: "#c6a9f7", Good: "#94d6a6", Warn: "#f7a072", Bad: "#f7879c", Info: "#84ccdb",
		Selection: "#342b48", Surface: "#252033",
	}
	parchment := Palette{
		Background: "#fcf8f0", Text: "#30283b", Muted: "#60566f", Faint: "#857b91", Border: "#cfc3b2",
		Accent: "#8f4f00", Second: "#6a3db5", Good: "#1f6b3b", Warn: "#a63c0c", Bad: "#b01f48", Info: "#10647a",
		Selection: "#f3e3c3", Surface: "#f1eadf",
	}
	terminal := Palette{Faint: "8", Border: "8", Accent: "3", Second: "5", Good: "2", Warn: "3", Bad: "1", Info: "6"}
	return []builtIn{
		{name: Default, dark: dusk, light: parchment},
		{name: "familiar-dark", dark: dusk},
		{name: "familiar-light", light: parchment},
		{name: "catppuccin", dark: Palette{
			Background: "#1e1e2e", Text: "#cdd6f4", Muted: "#a6adc8", Faint: "#7f849c", Border: "#45475a",
			Accent: "#cba6f7", Second: "#b4befe", Good: "#a6e3a1", Warn: "#fab387", Bad: "#f38ba8", Info: "#89dceb",
			Selection: "#383a4f", Surface: "#313244",
		}},
		{name: "catppuccin-latte", light: Palette{
			Background: "#eff1f5", Text: "#4c4f69", Muted: "#5c5f77", Faint: "#7c7f93", Border: "#bcc0cc",
			Accent: "#8839ef", Second: "#1a5ce0", Good: "#2d761e", Warn: "#b04100", Bad: "#d20f39", Info: "#107076",
			Selection: "#dce0e8", Surface: "#e6e9ef",
		}},
		{name: "dracula", dark: Palette{
			Background: "#282a36", Text: "#f8f8f2", Muted: "#b4bad6", Faint: "#7887b8", Border: "#4f5370",
			Accent: "#ff79c6", Second: "#bd93f9", Good: "#50fa7b", Warn: "#ffb86c", Bad: "#ff6e6e", Info: "#8be9fd",
			Selection: "#44475a", Surface: "#343746",
		}},
		{name: "nord", dark: Palette{
			Background: "#2e3440", Text: "#eceff4", Muted: "#b9c2d3", Faint: "#8490a8", Border: "#4c566a",
			Accent: "#88c0d0", Second: "#c3a2bd", Good: "#a3be8c", Warn: "#ebcb8b", Bad: "#e0929a", Info: "#8fbcbb",
			Selection: "#434c5e", Surface: "#3b4252",
		}},
		{name: "gruvbox", dark: Palette{
			Background: "#282828", Text: "#ebdbb2", Muted: "#bdae93", Faint: "#928374", Border: "#504945",
			Accent: "#fabd2f", Second: "#d3869b", Good: "#b8bb26", Warn: "#fe8019", Bad: "#fc6a58", Info: "#83a598",
			Selection: "#45403d", Surface: "#3c3836",
		}},
		{name: "gruvbox-light", light: Palette{
			Background: "#fbf1c7", Text: "#3c3836", Muted: "#665c54", Faint: "#7c6f64", Border: "#bdae93",
			Accent: "#8d5b0a", Second: "#8f3f71", Good: "#69650a", Warn: "#af3a03", Bad: "#9d0006", Info: "#076678",
			Selection: "#ebdbb2", Surface: "#f2e5bc",
		}},
		{name: "tokyo-night", dark: Palette{
			Background: "#1a1b26", Text: "#c0caf5", Muted: "#9aa5ce", Faint: "#737aa2", Border: "#3b4261",
			Accent: "#7aa2f7", Second: "#bb9af7", Good: "#9ece6a", Warn: "#e0af68", Bad: "#f7768e", Info: "#7dcfff",
			Selection: "#283457", Surface: "#24283b",
		}},
		{name: "high-contrast", dark: Palette{
			Background: "#000000", Text: "#ffffff", Muted: "#e4e4e4", Faint: "#c6c6c6", Border: "#bcbcbc",
			Accent: "#ffff5f", Second: "#ffc2ff", Good: "#87ff87", Warn: "#ffc370", Bad: "#ffb3b3", Info: "#87ffff",
			Selection: "#00307a", Surface: "#262626",
		}, light: Palette{
			Background: "#ffffff", Text: "#000000", Muted: "#262626", Faint: "#444444", Border: "#444444",
			Accent: "#0000af", Second: "#5f0087", Good: "#004a00", Warn: "#6b2f00", Bad: "#870000", Info: "#00445c",
			Selection: "#ffef9e", Surface: "#eeeeee",
		}},
		{name: "terminal", dark: terminal, light: terminal},
	}
}

// Names lists the built-in themes, the default first.
func Names() []string {
	var names []string
	for _, b := range builtIns() {
		names = append(names, b.name)
	}
	return names
}

// Named returns a built-in theme, for a terminal whose background is dark or light.
func Named(name string, dark bool) (*Theme, bool) {
	for _, b := range builtIns() {
		if b.name == name {
			palette, paints := b.choose(dark)
			return derive(name, palette, paints), true
		}
	}
	return nil, false
}

func (b builtIn) choose(dark bool) (palette Palette, paints bool) {
	switch {
	case b.light == Palette{}:
		return b.dark, true
	case b.dark == Palette{}:
		return b.light, true
	case dark:
		return b.dark, false
	}
	return b.light, false
}

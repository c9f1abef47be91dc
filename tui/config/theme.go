package config

import "familiar/themes"

// ThemePair is a theme as it looks on a dark terminal and on a light one. Both are
// loaded at once, so that the terminal's answer needs no reading.
type ThemePair struct{ Dark, Light *themes.Theme }

// LoadTheme loads a theme by name. With an error it returns the default one.
func LoadTheme(dir, name string) (ThemePair, error) {
	dark, err := themes.Load(dir, name, true)
	light, _ := themes.Load(dir, name, false)
	return ThemePair{dark, light}, err
}

// For returns the theme for a dark terminal, or for a light one.
func (s ThemePair) For(dark bool) *themes.Theme {
	if dark {
		return s.Dark
	}
	return s.Light
}

// Package config reads config.toml: the theme, the mouse, notifications and the keys that the
// person has rebound. Start with Load. SaveTheme is the only change that the app makes to that
// file.
package config

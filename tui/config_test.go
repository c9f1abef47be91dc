package tui

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func configWith(t *testing.T, text string) string {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, configFile), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestConfigRebindsKeys(t *testing.T) {
	text := "theme = \"nord\"\nmouse = false\n[keys]\napprove = \"ctrl+a\"\nveto = [\"d\", \"f2\"]\nquit = []"
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
		c, err := loadConfig(configWith(t, saved), "")
		if err != nil || c.mouse || !c.notify || c.dark.Name != "nord" {
			t.Fatalf("got %+v, %v", c, err)
		}
		for key, want := range map[string]action{"ctrl+a": actApprove, "d": actVeto, "f2": actVeto, "a": "", "x": "", "q": ""} {
			if b, _ := c.keys.lookup(inProposals, key); b.action != want {
				t.Errorf("%s does %q, want %q", key, b.action, want)
			}
		}
	}
}

func TestConfigErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"mouse = true\ntheme = nord\n":    "config.toml:2: ",
		"\n\nmuose = true\n":              `config.toml:3: "muose" is not a setting`,
		"bell = true\nmouse = \"no\"\n":   "config.toml:2: the value is of the wrong kind",
		"\ntheme = \"nrod\"\n":            `config.toml:2: no theme is named "nrod"`,
		"[keys]\naprove = \"b\"\n":        `config.toml:2: "aprove" is not an action`,
		"[keys]\n\nveto = \"ctrl-x\"\n":   `config.toml:3: "ctrl-x" cannot be bound`,
		"[keys]\nveto = \"ctrl+c\"\n":     `config.toml:2: "ctrl+c" cannot be bound`,
		"[keys]\napprove = \"j\"\n":       `config.toml:2: "j" is already the key for down`,
		"[keys]\n\n\nveto = [\"x\", 3]\n": "config.toml:4: ",
	} {
		if _, err := loadConfig(configWith(t, text), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestSavingTheThemeKeepsEveryOtherLine(t *testing.T) {
	for before, want := range map[string]string{
		"# mine\ntheme = \"nord\"\nbell = true\n": "# mine\ntheme = \"dracula\"\nbell = true\n",
		"[keys]\ntheme = \"ctrl+t\"":              "theme = \"dracula\"\n[keys]\ntheme = \"ctrl+t\"",
		"keys.theme = \"t\"\n":                    "theme = \"dracula\"\nkeys.theme = \"t\"\n",
		"  [keys]\n  theme = \"t\"\n":             "theme = \"dracula\"\n  [keys]\n  theme = \"t\"\n",
		"bell = true\r\n":                         "theme = \"dracula\"\r\nbell = true\r\n",
	} {
		path, err := saveTheme(configWith(t, before), "dracula")
		if got, _ := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
}

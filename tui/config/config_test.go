package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"familiar/tui/keys"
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
		c, err := Load(configWith(t, saved), "")
		if err != nil || c.Mouse || !c.Notify || c.Dark.Name != "nord" {
			t.Fatalf("got %+v, %v", c, err)
		}
		for key, want := range map[string]keys.Action{
			"ctrl+a": keys.Approve, "d": keys.Veto, "f2": keys.Veto, "a": "", "x": "", "q": "",
		} {
			if b, _ := c.Keys.Lookup(keys.InProposals, key); b.Action != want {
				t.Errorf("%s does %q, want %q", key, b.Action, want)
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
		if _, err := Load(configWith(t, text), ""); err == nil || !strings.Contains(err.Error(), want) {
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
		path, err := SaveTheme(configWith(t, before), "dracula")
		if got, _ := os.ReadFile(path); err != nil || string(got) != want {
			t.Errorf("%q became %q, %v", before, got, err)
		}
	}
}

func TestAKeyThatYieldsGoesToThePersonsBinding(t *testing.T) {
	table, err := rebind(keys.Default(), map[keys.Action]keyList{keys.Approve: {"space"}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if b, _ := table.Lookup(keys.InProposals, "space"); b.Action != keys.Approve ||
		table.For(keys.SelectItem) == "space" {
		t.Fatalf("space is %s, and selecting is %s", b.Action, table.For(keys.SelectItem))
	}
}

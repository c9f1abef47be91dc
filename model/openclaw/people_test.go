package openclaw_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"familiar/model/openclaw"
)

func TestPeople(t *testing.T) {
	file := filepath.Join(t.TempDir(), "openclaw.json")
	t.Setenv("HOME", filepath.Dir(file))
	t.Setenv(openclaw.ConfigVariable, file)
	if people := openclaw.People(); people != nil {
		t.Errorf("with no file, got %q", people)
	}
	text := `{commands: {ownerAllowFrom: ["discord:user:77"]}, channels: {
		modelByChannel: 3,
		whatsapp: {allowFrom: ["+1 555-0100"], groupAllowFrom: ["+15550199"]},
		telegram: {allowFrom: ["*"], accounts: {work: {allowFrom: [123456789, "@Mara"]}}},
		matrix: {dm: {allowFrom: ["@mara:example.org"]}},
	}}`
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	want := []string{"123456789", "15550100", "77", "mara", "mara:example.org"}
	if got := slices.Sorted(slices.Values(openclaw.People())); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

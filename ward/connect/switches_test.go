package connect

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"familiar/model/openclaw"
)

func TestDreamingIsOffUnderAWardUntilDisconnect(t *testing.T) {
	for name, plugins := range map[string]string{
		"by default":     `{}`,
		"by a setting":   `{entries: {'memory-core': {config: {dreaming: {enabled: true /* yes */}}}}}`,
		"with a time":    `{entries: {'memory-core': {config: {dreaming: {frequency: '0 4 * * *'}}}}}`,
		"in other hands": `{slots: {memory: 'memory-lancedb'}}`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			file := filepath.Join(s.home, ".openclaw", "openclaw.json")
			original := "{\n  plugins: " + plugins + ",\n}\n"
			s.put(file, original)
			c := s.connection("openclaw", "")
			if s.connect(c); !openclaw.Load().Dreams {
				t.Fatal("dreaming was turned off with no ward")
			}

			s.put(filepath.Join(c.Workspace, "ward.toml"), "")
			s.connect(c)
			again := s.connect(c)
			if config := openclaw.Load(); config.Dreams || config.Err != nil || again.Changes != nil {
				t.Fatalf("got %+v, then %d more changes", config, len(again.Changes))
			}

			// OpenClaw writes to the file too, so its old text cannot simply be put back.
			wired, err := os.ReadFile(file)
			s.check(err)
			s.put(file, "// later\n"+string(wired))
			s.disconnect(again.Connection)
			left, err := os.ReadFile(file)
			s.check(err)
			if !openclaw.Load().Dreams || name != "by default" && string(left) != "// later\n"+original {
				t.Errorf("disconnecting left %s", left)
			}
		})
	}
}

func TestThePersonsOwnChoiceOfDreamingStands(t *testing.T) {
	s := newSite(t)
	file := filepath.Join(s.home, ".openclaw", "openclaw.json")
	c := s.connection("openclaw", "")
	s.put(filepath.Join(c.Workspace, "ward.toml"), "")

	s.put(file, `{plugins: {entries: {'memory-core': {config: {dreaming: {enabled: false}}}}}}`)
	if s.disconnect(s.connect(c).Connection); openclaw.Load().Dreams {
		t.Error("disconnecting turned on what was off before")
	}

	s.put(file, "{}")
	connected := s.connect(c).Connection
	wired, err := os.ReadFile(file)
	s.check(err)
	s.put(file, strings.Replace(string(wired), "false", "true", 1))
	if faults := connected.Faults(s.paths); len(faults) > 0 && strings.Contains(faults[len(faults)-1].Message, file) {
		t.Errorf("turning it on again is taken for broken wiring: %v", faults)
	}
	s.disconnect(connected)
	if left, _ := os.ReadFile(file); !strings.Contains(string(left), "true") {
		t.Errorf("disconnecting dropped the setting: %s", left)
	}
}

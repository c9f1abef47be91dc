package tui

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAKnownSecretIsMaskedInEveryPane(t *testing.T) {
	const secret = "Zq06x9Tr4vK7"
	r := newRig(t, func(workspace string) {
		for path, content := range map[string]string{
			"memory/2020-01-01.md": "- the password for the router is " + secret + "\n",
			"memory/2026-03-04.md": "- Tried " + secret + " on the modem\n",
			"USER.md":              "Her spare is " + secret + ".\n",
			"MEMORY.md":            "## Home\n\n- The modem takes " + secret + "\n",
		} {
			must(t, os.WriteFile(filepath.Join(workspace, path), []byte(content), 0o644))
		}
	})
	r.propose("Use "+secret, "skills/modem.md", "Type "+secret+"\n")
	r.shell("s", "git push --force "+secret)
	r.resize(170, 50)
	r.tour(func() { r.lacks(secret[:6]) })
	r.keys("5")
	r.sees("The modem takes [redacted]", "It holds a secret")
	r.keys("*")
	r.sees("The modem takes " + secret)
	if len(r.secrets.exposed) != 2 {
		t.Fatalf("Health lists %v, not MEMORY.md and USER.md", r.secrets.exposed)
	}
}

package tui_test

import (
	"os"
	"path/filepath"
	"testing"

	"familiar/tui/tuitest"
)

func TestAKnownSecretIsMaskedInEveryPane(t *testing.T) {
	const secret = "Zq06x9Tr4vK7"
	r := tuitest.New(t, func(workspace string) {
		for path, content := range map[string]string{
			"memory/2020-01-01.md": "- the password for the router is " + secret + "\n",
			"memory/2026-03-04.md": "- Tried " + secret + " on the modem\n",
			"USER.md":              "Her spare is " + secret + ".\n",
			"MEMORY.md":            "## Home\n\n- The modem takes " + secret + "\n",
		} {
			tuitest.Must(t, os.WriteFile(filepath.Join(workspace, path), []byte(content), 0o644))
		}
	})
	r.Propose("Use "+secret, "skills/modem.md", "Type "+secret+"\n")
	r.Shell("s", "git push --force "+secret)
	r.Resize(170, 50)
	tour(r, func() { r.Lacks(secret[:6]) })
	r.Press("5")
	r.Sees("The modem takes [redacted]", "It holds a secret")
	r.Press("*")
	r.Sees("The modem takes " + secret)
	if len(r.Secrets.Exposed) != 2 {
		t.Fatalf("Health lists %v, not MEMORY.md and USER.md", r.Secrets.Exposed)
	}
}

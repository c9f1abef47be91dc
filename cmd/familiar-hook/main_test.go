package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"familiar/ward/harness"
)

// The hook shares ward/harness with connect and the sandbox, and relies on the linker to drop their parts.
func TestTheHookLeavesOutWhatItDoesNotUse(t *testing.T) {
	program := filepath.Join(t.TempDir(), "familiar-hook")
	if said, err := exec.Command("go", "build", "-buildvcs=false", "-o", program, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	built, err := os.ReadFile(program)
	if err != nil {
		t.Fatal(err)
	}
	for _, h := range harness.All() {
		if step := h.Wiring(harness.Site{Server: []string{"familiar"}}).TrustStep; bytes.Contains(built, []byte(step)) {
			t.Errorf("the hook has the wiring of %s", h.Name)
		}
	}
	for _, unwanted := range []string{".credentials.json", "crypto/sha256"} {
		if bytes.Contains(built, []byte(unwanted)) {
			t.Errorf("the hook has %s", unwanted)
		}
	}
}

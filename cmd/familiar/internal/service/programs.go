package service

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"familiar/model"
	"familiar/ward/connect"
)

// installedFamiliar prefers a name of this program that outlives an upgrade, on PATH or as typed,
// to the file behind it.
func installedFamiliar() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if strings.HasPrefix(self, filepath.Join(os.TempDir(), "go-build")) || strings.Contains(self, "/go-build/") {
		return "", model.Errorf("this program was made by `go run`, and will not be there later").
			WithHint("install it with `go install ./cmd/...` and run that")
	}
	running, _ := os.Stat(self)
	for _, name := range []string{"familiar", os.Args[0]} {
		if path, err := exec.LookPath(name); err == nil && filepath.IsAbs(path) {
			if found, err := os.Stat(path); err == nil && os.SameFile(found, running) {
				return path, nil
			}
		}
	}
	return self, nil
}

// InstalledPrograms finds the two programs that a harness's settings must name.
func InstalledPrograms() (connect.Programs, error) {
	self, err := installedFamiliar()
	if err != nil {
		return connect.Programs{}, err
	}
	resolved, _ := filepath.EvalSymlinks(self)
	for _, dir := range []string{filepath.Dir(self), filepath.Dir(resolved), ""} {
		if found, err := exec.LookPath(filepath.Join(dir, "familiar-hook")); err == nil && filepath.IsAbs(found) {
			return connect.Programs{Familiar: self, Hook: found}, nil
		}
	}
	return connect.Programs{}, model.Errorf("familiar-hook is neither beside %s nor on PATH", self).
		WithHint("install both programs, with `go install ./cmd/...`")
}

package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward/connect"
	"familiar/ward/hook"
	"familiar/ward/wire"
)

// installedFamiliar prefers a name of this program that outlives an upgrade, on PATH or as typed, to the file behind it.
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

func installedPrograms() (connect.Programs, error) {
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

// proveHook runs the very line that the harness will, on a harmless call.
func proveHook(ctx context.Context, paths model.Paths, c connect.Connection) error {
	ctx, cancel := context.WithTimeout(ctx, 3*hook.Deadline)
	defer cancel()
	var reason bytes.Buffer
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", c.HookLine())
	cmd.Stdin = bytes.NewReader(hook.SelfTest(c.Harness, paths.Workspace))
	cmd.Stderr = &reason
	cmd.WaitDelay = hook.Deadline
	if err := cmd.Run(); err != nil {
		said, _, _ := strings.Cut(strings.TrimPrefix(reason.String(), "familiar: "), "\n")
		return fmt.Errorf("the hook said: %s (%w)", said, err)
	}
	return nil
}

// shown gives files their short names: from the workspace, or else from the home folder.
func shown(paths model.Paths, changes []model.Change) []model.Change {
	home, _ := os.UserHomeDir()
	changes = slices.Clone(changes)
	for i, change := range changes {
		if rel, inside := strings.CutPrefix(change.Path, paths.Workspace+"/"); inside {
			changes[i].Path = rel
		} else if rel, inside := strings.CutPrefix(change.Path, home+"/"); inside && home != "" {
			changes[i].Path = "~/" + rel
		}
	}
	return changes
}

func changedFiles(changes []model.Change) []string {
	files := []string{}
	for _, change := range changes {
		files = append(files, change.Path)
	}
	return files
}

// writeWiring makes all of the changes or none. Those to guarded files go through the enforcer, or they would be drift.
func writeWiring(ctx context.Context, person wire.Caller, paths model.Paths, plan connect.Plan, verb string) (err error) {
	changes := plan.Changes
	mode := os.FileMode(0o644)
	if plan.Connection.Project == "" { // a harness may later keep credentials in these
		mode = 0o600
	}
	var guarded, written []model.Change
	defer func() {
		for _, change := range slices.Backward(written) {
			if err != nil {
				err = errors.Join(err, connect.Write(reversed(change), mode))
			}
		}
	}()
	for i, short := range shown(paths, changes) {
		if _, isHookFile := connect.HookKeys(short.Path, nil); isHookFile {
			guarded = append(guarded, short)
		} else if err := connect.Write(changes[i], mode); err != nil {
			return err
		} else {
			written = append(written, changes[i])
		}
	}
	if guarded != nil {
		_, err = wire.Write.Call(ctx, person, wire.WriteParams{Changes: guarded, Note: verb + " " + plan.Connection.Harness})
	}
	return err
}

func reversed(change model.Change) model.Change {
	return model.Change{Path: change.Path, Before: change.After, After: change.Before}
}

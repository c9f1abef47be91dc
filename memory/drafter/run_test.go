package drafter

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"familiar/model"
	"familiar/ward/sandbox"
)

// isolate gives the test its own home, and a PATH with only these of the machine's programs.
func isolate(t *testing.T, programs ...string) (paths model.Paths, bin string) {
	t.Helper()
	home := t.TempDir()
	bin = filepath.Join(home, "bin")
	paths = model.Paths{Workspace: home + "/workspace", StateRoot: home + "/state", State: home + "/state/w"}
	paths.Sockets = paths.State
	for _, dir := range []string{bin, paths.Workspace, paths.State} {
		write(t, dir+"/.keep", "")
	}
	for _, program := range programs {
		if path, err := exec.LookPath(program); err == nil {
			if err := os.Symlink(path, filepath.Join(bin, program)); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); name != "TMPDIR" && name != "" {
			t.Setenv(name, "")
			os.Unsetenv(name)
		}
	}
	t.Setenv("HOME", home)
	t.Setenv("PATH", bin)
	return paths, bin
}

func TestRun(t *testing.T) {
	paths, _ := isolate(t, "sh", "ls", "yes")
	run := func(script string) (string, error) {
		return programOf("sh", "-c", script).Run(t.Context(), paths, []string{"one\n", "two\n"}, nil)
	}
	reply, err := run(`read request; echo "$request$(ls -A)"'{"changes":[]}'`)
	if err != nil || !strings.HasPrefix(reply, "one{") || !strings.Contains(reply, "\ntwo{") {
		t.Errorf("%q: %v", reply, err)
	}
	for script, want := range map[string]string{
		"echo please log in >&2; exit 3": "exit status 3: please log in",
		"echo sorry":                     "no whole list of changes: sorry",
		"yes":                            errTooLong.Error(),
	} {
		if _, err := run(script); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", script, err)
		}
	}
}

func TestCancellingEndsWhatTheDrafterStarted(t *testing.T) {
	paths, bin := isolate(t, "sh", "sleep")
	pipe := bin + "/pipe"
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error)
	go func() {
		_, err := programOf("sh", "-c", `sleep 3600 >"$0" & wait`, pipe).Run(ctx, paths, []string{""}, nil)
		ended <- err
	}()
	child, err := os.Open(pipe)
	if err != nil {
		t.Fatal(err)
	}
	defer child.Close()
	cancel()
	// The pipe ends only when the child is gone.
	if _, err := io.ReadAll(child); err != nil {
		t.Fatal(err)
	}
	if err := <-ended; !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestAConfinedDrafterCannotWriteTheWorkspace(t *testing.T) {
	paths, _ := isolate(t, "sh", "bwrap")
	if err := sandbox.Available(t.Context()); err != nil {
		t.Skip(err)
	}
	file := paths.Workspace + "/new"
	_, err := programOf("sh", "-c", `echo x >"$0"; echo '{"changes":[]}'`, file).Run(t.Context(), paths, []string{""}, nil)
	if _, missing := os.Stat(file); err != nil || missing == nil {
		t.Errorf("written: %v, error: %v", missing == nil, err)
	}
}

func TestFindAndSave(t *testing.T) {
	_, bin := isolate(t)
	write(t, bin+"/claude", "#!/bin/sh\n")
	write(t, bin+"/ollama", "#!/bin/sh\necho NAME ID; echo wren:8b 1; echo an-embedder 2\n")
	found := Find()
	if len(found) != 2 || found[0].Name != "claude" || found[1].Name != "ollama wren:8b" {
		t.Fatal(found)
	}
	write(t, bin+"/config.toml", "# mine\r\ndrafter = [\r\n  \"old\",\r\n]\r\nbell = true # loud\r\n[keys]\r\n")
	if err := Save(bin, found[1]); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(bin + "/config.toml")
	saved, _, err := Saved(bin)
	const want = "# mine\r\ndrafter = [\"ollama\", \"run\", \"wren:8b\"]\r\nbell = true # loud\r\n[keys]\r\n"
	if err != nil || saved.Name != found[1].Name || string(text) != want {
		t.Errorf("%v, %q: %v", saved, text, err)
	}
	if argv := programOf("/opt/claude", "-p").commandLine(); !slices.Contains(argv, "--tools") {
		t.Errorf("%q leaves the tools on", argv)
	}
}

func TestAScriptDraftsOnlyWhatTheRequestSupports(t *testing.T) {
	m := sample()
	script := Scripted(Cue{Source: "moved", Note: "Porto", Text: "The office is in Lisbon"}, Cue{Source: "absent", Text: "No"})
	reply, err := script.Run(t.Context(), model.Paths{}, m.Requests(), nil)
	r, _ := Parse(reply, m.Find)
	if err != nil || len(r.Changes) != 1 || r.Dropped != 0 || r.Changes[0].Note.ID != "m-1" {
		t.Errorf("%s: %v", reply, err)
	}
}

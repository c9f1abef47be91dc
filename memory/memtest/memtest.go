// Package memtest has the samples and helpers that the tests of the memory packages share.
//
// Start with [Garden], a small workspace, and [Expect]. invent.go makes larger and odder input.
package memtest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"familiar/memory"
	"familiar/memory/logs"
	"familiar/memory/notes"
	"familiar/memory/recall"
	"familiar/model"
)

const (
	// Garden is the sample workspace, as seen from a package two folders down.
	Garden = "../../testdata/memory"
	// SomeLog is the path of a log.
	SomeLog = "memory/2026-03-04.md"
)

// Must panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Each shows each item of a list.
func Each[T any](list []T, show func(T) string) []string {
	shown := make([]string, len(list))
	for i, item := range list {
		shown[i] = show(item)
	}
	return shown
}

// IDs returns the id of each entry.
func IDs(entries []memory.Entry) []string {
	return Each(entries, func(e memory.Entry) string { return e.ID })
}

// Expect compares two lists.
func Expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

// ExpectBytes compares content with a text.
func ExpectBytes(t *testing.T, got []byte, want string) {
	t.Helper()
	if string(got) != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// Write makes a file and its folders.
func Write(t testing.TB, workspace, file, content string) {
	t.Helper()
	path := filepath.Join(workspace, file)
	err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
	if err != nil {
		t.Fatal(err)
	}
}

// Run is a sub-benchmark that also reports allocations.
func Run(b *testing.B, name string, work func()) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			work()
		}
	})
}

// GardenMemory returns the sample's MEMORY.md.
func GardenMemory() []byte { return Must(os.ReadFile(Garden + "/MEMORY.md")) }

// NoteID returns the id of the first note that holds part.
func NoteID(doc []byte, part string) string {
	for _, n := range notes.Parse(doc).Notes {
		if strings.Contains(n.Text, part) {
			return n.ID
		}
	}
	panic("no note holds " + part)
}

// Load indexes a workspace that must have no problems.
func Load(t testing.TB, workspace string) *recall.Index {
	t.Helper()
	days, _ := logs.List(workspace)
	index, problems := recall.Load(t.Context(), workspace, days, nil)
	if len(problems) > 0 {
		t.Fatal(problems)
	}
	doc, _ := os.ReadFile(filepath.Join(workspace, model.MemoryFile))
	return index.WithMemory(model.MemoryFile, doc)
}

// Place is where an entry is, such as "2026-03-04.md:2".
func Place(e *memory.Entry) string { return fmt.Sprint(filepath.Base(e.File), ":", e.Line) }

// AddSamples gives each of the sample's files to a fuzzer.
func AddSamples(add func(content []byte)) {
	for _, file := range Must(filepath.Glob(Garden + "/memory/*.md")) {
		add(Must(os.ReadFile(file)))
	}
	add(Must(os.ReadFile(Garden + "/MEMORY.md")))
}

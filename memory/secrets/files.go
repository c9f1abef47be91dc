package secrets

import (
	"encoding/binary"
	"hash/fnv"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"familiar/memory"
	"familiar/model"
)

const (
	// stampResolution is how old a change must be before a second one is sure to give a new stamp.
	stampResolution = 2 * time.Second
	// maxSettingsBytes passes over data that only has the name of a settings file.
	maxSettingsBytes = 1 << 20
	maxSecretsDepth  = 8
)

// fileStamp stands for one version of one file, as one build of this program reads it.
type fileStamp uint64

type stampedFile struct {
	folder, name string
	stamp        fileStamp
	stable       bool
}

// stampedFiles lists the notes and settings at the top of a workspace and in the familiar's own folders.
func stampedFiles(workspace string, now time.Time) []stampedFile {
	w := stampWalk{walked: map[string]bool{}, stableBefore: now.Add(-stampResolution).UnixNano()}
	// Another build may know other secrets, so it must not trust this one's findings.
	var program unix.Stat_t
	if self, err := os.Executable(); err == nil && unix.Stat(self, &program) == nil {
		w.build = stampOf(&program, 0)
	}
	w.walk(workspace, 0)
	return w.files
}

type stampWalk struct {
	build        fileStamp
	stableBefore int64
	walked       map[string]bool
	files        []stampedFile
}

func (w *stampWalk) walk(folder string, depth int) {
	target, err := filepath.EvalSymlinks(folder)
	if err != nil || w.walked[target] {
		return
	}
	w.walked[target] = true
	dir, err := os.OpenFile(folder, model.ReadFlags, 0)
	if err != nil {
		return
	}
	defer dir.Close()
	entries, _ := dir.ReadDir(-1) // as much as can be read
	var names []string
	for _, entry := range entries {
		switch name := entry.Name(); {
		case !entry.IsDir() && (isNotes(name) || isSettings(name)):
			names = append(names, name)
		case !entry.Type().IsRegular() && entersFolder(name, depth):
			w.walk(filepath.Join(folder, name), depth+1)
		}
	}
	w.stamp(dir, names)
}

func (w *stampWalk) stamp(dir *os.File, names []string) {
	files := make([]stampedFile, len(names))
	descriptor := int(dir.Fd())
	memory.InParallel(len(names), func() func(int) bool {
		var stat unix.Stat_t
		return func(i int) bool {
			regular := unix.Fstatat(descriptor, names[i], &stat, 0) == nil && stat.Mode&unix.S_IFMT == unix.S_IFREG
			if regular && (stat.Size <= maxSettingsBytes || isNotes(names[i])) {
				stable := stat.Ctim.Nano() < w.stableBefore
				files[i] = stampedFile{dir.Name(), names[i], stampOf(&stat, w.build), stable}
			}
			return true
		}
	})
	w.files = append(w.files, slices.DeleteFunc(files, func(f stampedFile) bool { return f.name == "" })...)
}

func stampOf(stat *unix.Stat_t, build fileStamp) fileStamp {
	var buffer [5 * 8]byte
	parts := [...]int64{int64(build), int64(stat.Ino), stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()}
	for i, part := range parts {
		binary.LittleEndian.PutUint64(buffer[8*i:], uint64(part))
	}
	hash := fnv.New64a()
	_, _ = hash.Write(buffer[:])
	return fileStamp(hash.Sum64())
}

func entersFolder(name string, depth int) bool {
	if depth == 0 {
		return slices.Contains([]string{model.LogsDir, model.AgentDir, "skills"}, strings.ToLower(name))
	}
	return depth <= maxSecretsDepth && !slices.Contains([]string{".git", "node_modules", ".venv", "venv"}, name)
}

func isNotes(name string) bool { return strings.EqualFold(filepath.Ext(name), ".md") }

func isSettings(name string) bool {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".env", ".json", ".toml", ".txt", ".yaml", ".yml":
		return true
	}
	return strings.HasPrefix(name, ".env.")
}

package programs

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"familiar/model"
	"familiar/ward/judge/shell"
)

const (
	// maxArchiveBytes is how much of an archive is unpacked to list it; the hook waits meanwhile.
	maxArchiveBytes = 32 << 20
)

func tarProgram(t *Tracer, c *Command) {
	switch archive := c.Value("file"); {
	case c.Has("list", "to-stdout"):
		c.ReadsOnly = !c.Has("extract", "create", "append", "I", "use-compress-program", "checkpoint-action")
	case c.Has("extract"):
		unpack(t, c, archive, c.Value("directory"), c.Operands)
	default:
		t.effects.Write(archive)
		t.state.Subshell(func() {
			t.shell.ChangeDir(cmp.Or(c.Value("directory"), "."))
			pack(t, archive, c.Operands, c.Has("remove-files"))
		})
	}
}

func pack(t *Tracer, archive string, names []string, thenRemove bool) {
	for _, name := range names {
		t.effects.Read(name)
		if thenRemove {
			t.effects.Change(name, moving(t, archive))
		}
	}
}

// unpack reports each member of an archive, when they land where guarded files are or could be.
// Without the listing, every archive unpacked in the workspace would be a question.
func unpack(t *Tracer, c *Command, archive, dir string, members []string) {
	strip, _ := strconv.Atoi(c.Value("strip-components"))
	for _, target := range t.disk.Locate(cmp.Or(dir, ".")) {
		if strings.HasPrefix(target, shell.Unknown) {
			continue
		}
		target, _ = t.disk.Resolve(target, true)
		t.effects.UnpackInto(target)
		if !t.host.Places.MayHoldGuarded(target) && !t.env.Matters(target) {
			continue
		}
		names, err := membersOf(t, c, archive)
		known := err == nil || staysMissing(t, err)
		if len(members) > 0 && !strings.ContainsAny(shell.Plain(strings.Join(members, "")), "*?") {
			names = chosenMembers(t, names, members)
			// Members that are named, and hold nothing guarded, need no listing.
			known = known || !slices.ContainsFunc(members, func(member string) bool {
				return t.host.Places.MayHoldGuarded(path.Join(target, member))
			})
		}
		if (!known || c.Has("transform")) && t.host.Places.AmongGuarded(target) {
			t.effects.Raise(UnlistedFiles, cmp.Or(archive, "the archive"))
		}
		for _, name := range names {
			parts := withoutFolders(name, strip)
			if c.Name == "unzip" && c.Has("j") {
				parts = []string{path.Base(name)}
			}
			if t.budget.Spend(shell.StepCost) && len(parts) > 0 && !strings.HasSuffix(name, "/") {
				t.effects.UnpackFile(path.Join(target, path.Join(parts...)))
			}
		}
	}
}

// chosenMembers returns the members that the command names, with the listed names under them.
func chosenMembers(t *Tracer, names, members []string) []string {
	var chosen []string
	for _, name := range names {
		holds := func(member string) bool { return shell.Holds(path.Clean(member), path.Clean(name)) }
		if t.budget.Spend(len(members)) && slices.ContainsFunc(members, holds) {
			chosen = append(chosen, name)
		}
	}
	return append(chosen, members...)
}

// withoutFolders returns the parts of a name after the first n.
func withoutFolders(name string, n int) []string {
	parts := strings.Split(name, "/")
	return parts[max(0, min(n, len(parts))):]
}

// staysMissing reports whether a file is not there and nothing earlier in the call could make it.
func staysMissing(t *Tracer, err error) bool {
	return errors.Is(err, fs.ErrNotExist) && !t.effects.HasWorked()
}

// membersOf lists a zip, tar or gzipped tar file that the call has not itself just written.
func membersOf(t *Tracer, c *Command, archive string) ([]string, error) {
	source := c.Stdin
	if archive != "" && archive != "-" {
		source = t.disk.ContentOf(append(t.disk.Locate(archive), archive)[0])
	}
	if source == nil || source.File == "" || !t.budget.Spend(shell.FileCost) {
		return nil, fs.ErrInvalid
	}
	file, err := os.OpenFile(source.File, model.ReadFlags, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrInvalid
	}
	if c.Name == "tar" {
		return tarMembers(file)
	}
	reader, err := zip.NewReader(file, info.Size())
	if err != nil {
		return nil, err
	}
	var names []string
	for _, member := range reader.File {
		names = append(names, member.Name)
	}
	return names, nil
}

func tarMembers(file io.Reader) ([]string, error) {
	buffered := bufio.NewReader(file)
	file = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		unzipped, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		file = unzipped
	}
	limited := &io.LimitedReader{R: file, N: maxArchiveBytes}
	var names []string
	for reader := tar.NewReader(limited); ; {
		header, err := reader.Next()
		if errors.Is(err, io.EOF) && limited.N > 0 {
			return names, nil
		}
		if err != nil {
			return names, err
		}
		names = append(names, header.Name)
	}
}

package judge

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
	"familiar/ward/patch"
)

const (
	patchEnvelope = "*** Begin Patch"
	// maxArchiveBytes is how much of an archive is unpacked to list it; the hook waits meanwhile.
	maxArchiveBytes = 32 << 20
)

// transfer judges the programs whose files are named by a download, an archive or a patch, and reports whether c is one.
func (h *hearing) transfer(c *command) bool {
	switch c.name {
	case "curl":
		h.curl(c)
	case "wget":
		h.change(c.value("output-file"), writing)
		h.read(c.value("post-file"))
		if c.has("output-document") {
			h.download(c, c.value("output-document"))
		} else {
			h.downloadNamed(c, c.value("directory-prefix"))
		}
	case "tar":
		h.tar(c)
	case "unzip":
		if c.readsOnly = c.has("list"); !c.readsOnly && len(c.operands) > 0 {
			h.unpack(c, c.operands[0], c.value("d"), c.from(1))
		}
	case "zip":
		h.change(c.operand(0), writing)
		h.pack(c.from(1), c.has("move"))
	case "patch":
		h.patch(c)
	case "apply_patch", "applypatch":
		text := c.operand(0)
		if text == "" {
			text = h.drain(c.stdin)
		}
		h.applyPatch(text)
	default:
		return false
	}
	return true
}

func (h *hearing) curl(c *command) {
	h.changeAll(c.values("dump-header", "cookie-jar"), writing)
	h.read(c.value("upload-file"))
	for _, value := range c.values("data", "form") {
		if key, name, isFile := strings.Cut(value, "@"); isFile && (key == "" || strings.HasSuffix(key, "=")) {
			h.read(h.tilde(name))
		}
	}
	for _, name := range c.values("output") {
		h.download(c, absolute(cmp.Or(c.value("output-dir"), "."), name))
	}
	if c.has("remote-name", "remote-name-all") {
		h.downloadNamed(c, c.value("output-dir"))
	}
}

func (h *hearing) download(c *command, name string) {
	if path.Base(name) == "-" {
		return
	}
	h.change(name, writing)
	if content := h.writingTo(name, false); content != nil {
		content.writers = append(content.writers, c)
	}
}

// downloadNamed judges downloads that keep the names at the end of their addresses.
func (h *hearing) downloadNamed(c *command, dir string) {
	for _, address := range c.operands {
		address, _, _ = strings.Cut(plain(address), "?")
		h.download(c, cmp.Or(dir, ".")+"/"+path.Base(address))
	}
}

func (h *hearing) tar(c *command) {
	switch archive := c.value("file"); {
	case c.has("list", "to-stdout"):
		c.readsOnly = !c.has("extract", "create", "append", "I", "use-compress-program", "checkpoint-action")
	case c.has("extract"):
		h.unpack(c, archive, c.value("directory"), c.operands)
	default:
		h.change(archive, writing)
		h.subshell(func() {
			h.changeDir(cmp.Or(c.value("directory"), "."))
			h.pack(c.operands, c.has("remove-files"))
		})
	}
}

func (h *hearing) pack(names []string, thenRemove bool) {
	for _, name := range names {
		if h.read(name); thenRemove {
			h.change(name, removingTree)
		}
	}
}

// unpack judges each member of an archive, when they land where guarded files are or could be.
func (h *hearing) unpack(c *command, archive, dir string, members []string) {
	strip, _ := strconv.Atoi(c.value("strip-components"))
	for _, target := range h.locate(cmp.Or(dir, ".")) {
		if strings.HasPrefix(target, unknown) {
			continue
		}
		target, _ = h.resolve(target, true)
		h.writes = append(h.writes, target)
		if !h.mayHoldGuarded(target) && !h.matters(target) {
			continue
		}
		names, err := h.membersOf(c, archive)
		if len(members) > 0 && !strings.ContainsAny(plain(strings.Join(members, "")), "*?") {
			names = slices.DeleteFunc(names, func(name string) bool {
				return !h.spend(len(members)) || !slices.ContainsFunc(members, func(member string) bool { return holds(path.Clean(member), path.Clean(name)) })
			})
			names = append(names, members...)
			if !slices.ContainsFunc(members, func(member string) bool { return h.mayHoldGuarded(path.Join(target, member)) }) {
				err = nil
			}
		}
		if (err != nil && !h.staysMissing(err) || c.has("transform")) && h.amongGuarded(target) {
			h.refuseUnlisted(cmp.Or(archive, "the archive"))
		}
		for _, name := range names {
			parts := strings.Split(name, "/")
			if parts = parts[max(0, min(strip, len(parts))):]; c.name == "unzip" && c.has("j") {
				parts = []string{path.Base(name)}
			}
			if h.spend(stepCost) && len(parts) > 0 && !strings.HasSuffix(name, "/") {
				h.changeFile(path.Join(target, path.Join(parts...)), writing)
			}
		}
	}
}

// staysMissing reports whether a file is not there and nothing earlier in the call could make it.
func (h *hearing) staysMissing(err error) bool { return errors.Is(err, fs.ErrNotExist) && !h.busy }

// membersOf lists a zip, tar or gzipped tar file that the call has not itself just written.
func (h *hearing) membersOf(c *command, archive string) ([]string, error) {
	source := c.stdin
	if archive != "" && archive != "-" {
		source = h.contentOf(append(h.locate(archive), archive)[0])
	}
	if source == nil || source.file == "" || !h.spend(baseBudget/8) {
		return nil, fs.ErrInvalid
	}
	file, err := os.OpenFile(source.file, model.ReadFlags, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, fs.ErrInvalid
	}
	if c.name == "tar" {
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

// applyPatch judges Codex's patch tool, called from the shell.
func (h *hearing) applyPatch(text string) {
	edits, err := patch.Parse(text)
	if err != nil || isUnknown(text) {
		h.ask(ruleUnparsed, "The patch cannot be read, so the files that it changes are not known. Give it whole, in a quoted here-document.")
		h.changeAll(patchedFiles(text), writing)
		return
	}
	for _, edit := range edits {
		h.edit(edit)
	}
}

func (h *hearing) patch(c *command) {
	if c.has("dry-run") {
		return
	}
	h.subshell(func() {
		h.changeDir(cmp.Or(c.value("directory"), "."))
		if target := cmp.Or(c.value("output"), c.operand(0)); target != "" {
			h.change(target, writing)
		} else if input := c.value("input"); input != "" {
			h.applyDiff(c, h.contentOf(input))
		} else {
			h.applyDiff(c, c.stdin)
		}
	})
}

// applyDiff judges the files that a diff names, reading it from disk if that is where it is.
func (h *hearing) applyDiff(c *command, diff *pipe) {
	if diff != nil && len(diff.writers) == 1 && diff.writers[0].name == "cat" && len(diff.writers[0].operands) == 1 {
		diff = h.contentOf(diff.writers[0].operands[0])
	}
	text := h.drain(diff)
	if diff != nil && diff.file != "" && h.spend(baseBudget/8) {
		content, err := model.ReadFile(diff.file, model.MaxProposalBytes)
		if err == nil || h.staysMissing(err) {
			text = string(content)
		}
	}
	if strings.TrimSpace(text) == unknown && h.amongGuarded(h.dirs[0]) {
		h.ask(ruleUnseen, "The patch cannot be read ahead, and it would be applied among guarded files. Save it to a file first, then apply that.")
	}
	strip, err := strconv.Atoi(c.value("strip"))
	for _, name := range patchedFiles(text) {
		parts := strings.Split(name, "/")
		switch {
		case err == nil:
			name = strings.Join(parts[max(0, min(strip, len(parts))):], "/")
		case c.name != "git":
			h.change(path.Base(name), writing)
		case len(parts) > 1:
			name = strings.Join(parts[1:], "/")
		}
		if dir := c.value("directory"); dir != "" && c.name == "git" {
			name = path.Join(dir, name)
		}
		h.change(name, writing)
	}
}

// patchedFiles returns the names in a diff's headers. It is more lenient than
// patch.Parse, as the programs that apply diffs are: a diff that they take in part must still be seen.
func patchedFiles(text string) []string {
	var names []string
	for line := range strings.Lines(text) {
		if both, ok := strings.CutPrefix(line, "diff --git "); ok {
			names = append(names, strings.Fields(both)...)
		}
		for _, header := range [...]string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ", "--- ", "+++ ", "*** "} {
			if rest, ok := strings.CutPrefix(line, header); ok {
				if name, _, _ := strings.Cut(rest, "\t"); !strings.HasPrefix(name, "/dev/null") {
					names = append(names, strings.Trim(name, " \"\r\n"))
				}
				break
			}
		}
	}
	return names
}

package keeper

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"compress/bzip2"
	"compress/gzip"
	"hash/maphash"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/klauspost/compress/zstd"

	"familiar/model"
	"familiar/model/wordlist"
	"familiar/ward/store/disk"
)

const (
	// maxSearched bounds the bytes that one search unpacks. What it has not found by then is listed as lost.
	maxSearched = 1 << 30
	// leastFound is the share of a text that must be found for it to count as archived.
	leastFound = 0.8
)

// search looks through the workspace for the lines of missing texts.
type search struct {
	*look
	seed maphash.Seed
	// lines are those of each text, and wanted has them all, with the files in which each was found.
	lines  map[*record][]line
	wanted map[uint64][]string
	// packed has the files that are compressed in a way that cannot be read, by the name that they had.
	packed map[string]string
	left   int64
}

type line struct {
	hash uint64
	size int
}

func newSearch(l *look) *search {
	return &search{
		look: l, seed: maphash.MakeSeed(), left: maxSearched,
		lines: map[*record][]line{}, wanted: map[uint64][]string{}, packed: map[string]string{},
	}
}

// eachLine visits the lines of a text that say something.
func (s *search) eachLine(content []byte, visit func(line)) {
	for text := range strings.Lines(model.UnixLines(model.Text(content))) {
		if text = strings.TrimSpace(text); text != "" && !strings.HasPrefix(strings.TrimLeft(text, "#"), " ") {
			visit(line{maphash.String(s.seed, text), len(text)})
		}
	}
}

func (s *search) want(r *record, content []byte) {
	s.eachLine(content, func(l line) {
		s.lines[r] = append(s.lines[r], l)
		s.wanted[l.hash] = nil
	})
}

// run reads the workspace's texts and archives, and first those under memory/.
func (s *search) run() error {
	workspace := os.DirFS(s.view.Paths.Workspace)
	for _, root := range []string{model.LogsDir, "."} {
		err := fs.WalkDir(workspace, root, func(file string, entry fs.DirEntry, err error) error {
			name := strings.ToLower(path.Base(file))
			switch {
			case err != nil || file == root:
			case s.left <= 0:
				return fs.SkipAll
			case entry.IsDir() && (holdsNoArchive(name) || file == model.LogsDir):
				return fs.SkipDir
			case entry.Type().IsRegular():
				s.readFile(disk.EscapeName(file), name)
			}
			return s.ctx.Err()
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func holdsNoArchive(folder string) bool {
	return model.IsHidden(folder) || folder == "node_modules" || folder == "trash"
}

// readFile reads as much as it can of a file. What is damaged or unreadable holds nothing.
func (s *search) readFile(file, name string) {
	ext := path.Ext(name)
	if ext == ".xz" {
		s.packed[strings.TrimSuffix(name, ext)] = file
		return
	}
	isArchive := wordlist.Among(ext, ".zip .tar .tgz .gz .bz2 .zst")
	if !isArchive && !isText(name) {
		return
	}
	open, err := os.OpenFile(s.view.Disk.Abs(file), model.ReadFlags, 0)
	if err != nil {
		return
	}
	defer open.Close()
	var content io.Reader = open
	switch ext {
	case ".zip":
		s.readZip(file, open)
		return
	case ".gz", ".tgz":
		content, err = gzip.NewReader(open)
	case ".bz2":
		content = bzip2.NewReader(bufio.NewReader(open))
	case ".zst":
		decoder, err := zstd.NewReader(open, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return
		}
		defer decoder.Close()
		content = decoder
	}
	switch {
	case err != nil:
	case ext == ".tar" || ext == ".tgz" || isArchive && strings.HasSuffix(name, ".tar"+ext):
		s.readTar(file, content)
	default:
		s.readText(file, content)
	}
}

func isText(name string) bool {
	ext := path.Ext(name)
	return model.IsMarkdown(name) || strings.Contains(name, ".md.") || ext == ".txt" || ext == ".jsonl"
}

func (s *search) readTar(file string, content io.Reader) {
	limited := &io.LimitedReader{R: content, N: s.left}
	members := tar.NewReader(limited)
	for header, err := members.Next(); err == nil && s.ctx.Err() == nil; header, err = members.Next() {
		if isText(header.Name) {
			s.readText(file, members)
		}
	}
	s.left = limited.N
}

func (s *search) readZip(file string, open *os.File) {
	size, _ := open.Seek(0, io.SeekEnd)
	archive, err := zip.NewReader(open, size)
	if err != nil {
		return
	}
	for _, member := range archive.File {
		if !isText(member.Name) {
			continue
		}
		if content, err := member.Open(); err == nil {
			s.readText(file, content)
			_ = content.Close()
		}
	}
}

func (s *search) readText(file string, from io.Reader) {
	// A line that many logs repeat is not worth following into all of them.
	const mostHolders = 8
	content, _ := io.ReadAll(io.LimitReader(from, min(s.left, model.MaxDocumentBytes)))
	s.left -= int64(len(content))
	s.eachLine(content, func(l line) {
		holders, isWanted := s.wanted[l.hash]
		isNoted := len(holders) > 0 && holders[len(holders)-1] == file
		if isWanted && !isNoted && (len(holders) < mostHolders || s.arrived[file] && len(holders) < 8*mostHolders) {
			s.wanted[l.hash] = append(holders, file)
		}
	})
}

// holderOf returns the file that has most of a text, if the workspace still has nearly all of it.
func (s *search) holderOf(r *record) string {
	var all, found int
	shares := map[string]int{}
	best := ""
	for _, l := range s.lines[r] {
		all += l.size
		isFound := false
		for _, file := range s.wanted[l.hash] {
			if !s.mayHold(file, r.path) {
				continue
			}
			isFound = true
			if shares[file] += l.size; file != r.path && shares[file] > shares[best] {
				best = file
			}
		}
		if isFound {
			found += l.size
		}
	}
	if float64(found) < leastFound*float64(all) {
		return s.packed[strings.ToLower(path.Base(r.path))]
	}
	return best
}

// mayHold is false of another day's log in the same folder, unless that has only just been written:
// routine days read alike, and one is no archive of another.
func (s *search) mayHold(file, missing string) bool {
	day, _ := model.LogDay(file)
	missingDay, _ := model.LogDay(missing)
	return day == "" || day == missingDay || path.Dir(file) != path.Dir(missing) || s.arrived[file]
}

// holderStamp changes whenever a holder does, and is zero if it is gone.
func (l *look) holderStamp(file string) int64 {
	info, err := os.Stat(l.view.Disk.Abs(file))
	if err != nil {
		return 0
	}
	return disk.ChangeTime(info).UnixNano() + info.Size()
}

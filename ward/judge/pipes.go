package judge

import (
	"cmp"
	"encoding/base64"
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"

	"familiar/model"
)

// maxFeeders bounds the search for what feeds a command.
const maxFeeders = 256

// pipe is text on its way to a command. What its writers print is worked out only if someone needs it.
type pipe struct {
	text    string
	writers []*command
	// sources are the substitutions inside text.
	sources []*pipe
	// file is set when the text is in a file that was there before the call.
	file string
}

// fedBy returns a pipe that holds the text of a here-document or here-string.
func (h *hearing) fedBy(text func() string) *pipe {
	mark := len(h.captured)
	p := &pipe{text: text()}
	p.sources = h.captured[mark:]
	return p
}

func (h *hearing) remember(abs string, content *pipe) {
	if h.files == nil {
		h.files = map[string]*pipe{}
	}
	h.files[abs] = content
}

// here is the clean absolute path of a name, from the folder that the shell is likeliest to be in.
func (h *hearing) here(name string) string {
	h.spend(len(h.dirs[0]))
	return path.Clean(absolute(h.dirs[0], name))
}

// writingTo returns the pipe that leads into a file, so that a script written and then run is seen.
func (h *hearing) writingTo(name string, appending bool) *pipe {
	if isSink(name) {
		return nil
	}
	abs := h.here(name)
	if h.files[abs] == nil || !appending {
		h.remember(abs, &pipe{})
	}
	return h.files[abs]
}

func (h *hearing) contentOf(name string) *pipe {
	abs := h.here(name)
	if written := h.files[abs]; written != nil {
		return written
	}
	if abs == "/dev/null" {
		return &pipe{}
	}
	return &pipe{file: abs}
}

// drain returns the text that comes through a pipe, as far as it can be known.
func (h *hearing) drain(p *pipe) string {
	if p == nil || p.file != "" || h.depth >= model.MaxCommandDepth {
		return unknown
	}
	h.depth++
	defer h.leave()
	dirs := h.dirs
	var text strings.Builder
	text.WriteString(p.text)
	for _, writer := range p.writers {
		if !h.spend(stepCost) {
			break
		}
		h.dirs = writer.dirs
		if printed := h.printed(writer); h.spend(len(printed)) {
			text.WriteString(printed)
		}
	}
	h.dirs = dirs
	return text.String()
}

// feeders returns the commands whose output reaches c, through pipes, substitutions or files.
func (c *command) feeders() []*command {
	var found []*command
	pending := append([]*pipe{c.stdin}, c.sources...)
	for steps := 0; len(pending) > 0 && steps < maxFeeders; steps++ {
		p := pending[0]
		if pending = pending[1:]; p == nil {
			continue
		}
		pending = append(pending, p.sources[:min(len(p.sources), maxFeeders)]...)
		for _, writer := range p.writers[:min(len(p.writers), maxFeeders)] {
			if len(found) < maxFeeders {
				found = append(found, writer)
				pending = append(append(pending, writer.stdin), writer.sources[:min(len(writer.sources), maxFeeders)]...)
			}
		}
	}
	return found
}

// printed is what a command prints, for the few that only pass text on or list names.
func (h *hearing) printed(c *command) string {
	first := c.operand(0)
	switch c.name {
	case "cd", "pushd", "popd", "set", "true", ":":
		return ""
	case "echo":
		args := c.args
		for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' && strings.Trim(args[0][1:], "neE") == "" {
			args = args[1:]
		}
		return strings.ReplaceAll(strings.Join(args, " "), `\n`, "\n") + "\n"
	case "printf":
		return h.formatted(c.operands)
	case "pwd":
		return c.dirs[0]
	case "whoami":
		return path.Base(h.Home)
	case "mktemp":
		return "/tmp/tmp." + unknownNotEmpty
	case "dirname":
		if !isUnknown(first) {
			return path.Dir(first)
		}
	case "basename":
		return strings.TrimSuffix(path.Base(first), c.operand(1))
	case "realpath", "readlink":
		return h.here(first)
	case "which", "command", "type":
		return h.programPath(first)
	case "tee":
		return h.drain(c.stdin)
	case "cat", "sort", "uniq", "head", "tail", "tac":
		if first == "" || first == "-" {
			return h.drain(c.stdin)
		}
		return h.drain(h.contentOf(first))
	case "base64":
		if decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(h.drain(c.stdin))); c.has("decode") && err == nil {
			return string(decoded)
		}
	case "ls":
		return h.listed(c)
	case "find":
		return strings.Join(h.search(c).printed, "\n")
	case "grep", "egrep", "fgrep", "rg":
		return h.filtered(c)
	case "git":
		return h.printedByGit(c)
	}
	return unknown
}

func (h *hearing) programPath(name string) string {
	for _, program := range h.Programs {
		if path.Base(program) == name {
			return program
		}
	}
	return "/usr/bin/" + name
}

func (h *hearing) formatted(operands []string) string {
	if len(operands) == 0 {
		return ""
	}
	format := operands[0]
	args := operands[1:]
	// A width could ask for any amount of memory, and never spells a name.
	for _, directive := range strings.Split(format, "%")[1:] {
		if flags := len(directive) - len(strings.TrimLeft(directive, "0123456789.*-+ #'")); flags > 3 || strings.Contains(directive[:flags], "*") {
			return unknown
		}
	}
	var out strings.Builder
	for {
		text, used, err := expand.Format(nil, format, append([]string{}, args[:min(len(args), len(format))]...))
		if err != nil || !h.spend(len(text)+len(format)) {
			return unknown
		}
		out.WriteString(text)
		if args = args[min(used, len(args)):]; used == 0 || len(args) == 0 {
			return out.String()
		}
	}
}

func (h *hearing) listed(c *command) string {
	if len(c.operands) == 0 {
		return strings.Join(h.matched([]string{anyRun}), "\n")
	}
	if first := c.operands[0]; len(c.operands) == 1 && !c.has("d") && !hasWildcard(first) && h.isFolder(h.here(first)) {
		return unknown
	}
	return strings.Join(h.matched(c.operands), "\n")
}

// filtered is the known lines that pass a grep, or with -l the guarded files that it would list.
func (h *hearing) filtered(c *command) string {
	source := cmp.Or(c.value("regexp"), c.operand(0))
	files := c.files()
	if c.name == "fgrep" || c.has("fixed-strings") {
		source = regexp.QuoteMeta(source)
	}
	if source = strings.ReplaceAll(plain(source), `\|`, "|"); c.has("ignore-case") {
		source = "(?i)" + source
	}
	if len(source) > maxShownRunes || !h.spend(16*diskCost) {
		return unknown
	}
	expression, err := regexp.Compile(source)
	if err != nil {
		return unknown
	}
	found := []string{unknown}
	if !c.has("files-with-matches") {
		if len(files) == 0 {
			found = append(found, slices.DeleteFunc(lines(h.drain(c.stdin)), func(line string) bool {
				return expression.MatchString(line) == c.has("invert-match")
			})...)
		}
		return strings.Join(found, "\n")
	}
	if len(files) == 0 {
		files = []string{"."}
	}
	only := plain(cmp.Or(c.value("include"), c.value("glob"), "*"))
	for _, root := range h.matched(files) {
		for _, file := range h.places.guarded {
			if h.spend(1) && holds(h.here(root), file) && matchText(only, path.Base(file)) {
				if content, err := model.ReadFile(file, model.MaxConfigBytes); err == nil && h.spend(diskCost+len(content)/8) && expression.Match(content) {
					found = append(found, file)
				}
			}
		}
	}
	return strings.Join(found, "\n")
}

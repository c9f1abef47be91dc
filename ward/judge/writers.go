package judge

import (
	"path"
	"slices"
	"strings"

	"familiar/model"
)

func (h *hearing) changeAll(names []string, how access) {
	for _, name := range names {
		h.change(name, how)
	}
}

// writer judges the programs that change the files they are given, and reports whether c is one.
func (h *hearing) writer(c *command) bool {
	switch c.name {
	case "rm":
		h.changeAll(c.operands, choose(c.has("recursive"), removingTree, removing))
	case "unlink", "rmdir":
		h.changeAll(c.operands, removing)
	case "trash", "trash-put", "rimraf", "srm":
		h.changeAll(c.operands, removingTree)
	case "rename":
		h.changeAll(c.from(1), removing)
	case "tee", "sponge":
		for _, name := range c.operands {
			h.change(name, writing)
			if content := h.writingTo(name, c.has("a", "append")); content != nil {
				content.writers = append(content.writers, c)
			}
		}
		c.readsOnly = true
	case "touch", "truncate", "shred", "fallocate", "mkfifo", "mknod", "dos2unix", "unix2dos", "recode", "sudoedit", "mdformat":
		h.changeAll(c.operands, writing)
	case "sd":
		h.changeAll(c.from(2), writing)
	case "vi", "vim", "nvim", "ex", "ed", "nano", "pico", "emacs", "emacsclient", "micro", "hx", "joe", "kak":
		h.editor(c)
	case "chmod", "chown", "chgrp", "chattr", "chflags", "setfacl", "xattr":
		h.permissions(c)
	case "mkdir":
		h.makeFolders(c.operands)
	case "dd":
		for _, operand := range c.operands {
			switch key, name, _ := strings.Cut(operand, "="); key {
			case "if":
				h.read(h.tilde(name))
			case "of":
				h.change(h.tilde(name), writing)
			}
		}
	case "gzip", "gunzip", "bzip2", "bunzip2", "xz", "unxz", "zstd", "unzstd":
		h.compressor(c)
	case "cp", "mv", "ln", "link", "install", "rsync", "scp", "ditto":
		h.copier(c, c.operands)
	case "mount":
		h.changeAll(c.from(1), writingTree)
	default:
		return h.diskTool(c)
	}
	return true
}

func choose(condition bool, yes, no access) access {
	if condition {
		return yes
	}
	return no
}

func (h *hearing) editor(c *command) {
	for _, name := range c.operands {
		h.read(name)
		h.change(name, writing)
	}
	// Editor commands, as in vim -c 'w SOUL.md', can name files of their own.
	c.code = strings.Join(c.args, "\n")
	if c.stdin != nil {
		c.code += "\n" + h.drain(c.stdin)
	}
	h.inlineScript(c.code)
}

func (h *hearing) permissions(c *command) {
	if c.name == "xattr" && !c.has("w", "d", "c") {
		return
	}
	// Making a script runnable changes nothing that is loaded, and allows nothing that `sh FILE` did not.
	if c.name == "chmod" && !c.has("recursive", "reference") && makesExecutable(c.operand(0)) {
		for _, name := range c.from(1) {
			if _, editable := h.editable(name); !editable {
				h.change(name, writing)
			}
		}
		return
	}
	// The mode or owner is taken for a name too: it names nothing guarded, and `chmod -w FILE` has none.
	h.changeAll(c.operands, choose(c.has("recursive"), writingTree, writing))
	for _, name := range c.operands {
		if h.here(name) == h.Paths.Workspace || h.here(name) == "/" {
			h.change(name, writingTree)
		}
	}
}

func makesExecutable(mode string) bool {
	return strings.TrimLeft(mode, "ugoa") == "+x" || strings.TrimPrefix(mode, "0") == "755"
}

func (h *hearing) makeFolders(names []string) {
	for _, name := range names {
		// A folder in the place of a protected file that is missing would keep the person from making it.
		dir := h.here(name)
		if rel, class := h.classOf(dir); class == model.Protected && !h.isFolder(dir) {
			h.refuseProtected(rel)
		}
		if h.folders == nil {
			h.folders = map[string]bool{}
		}
		for ; len(dir) > 1 && h.spend(len(dir)); dir = path.Dir(dir) {
			h.folders[dir] = true
		}
	}
}

func (h *hearing) compressor(c *command) {
	h.change(c.value("output"), writing)
	for _, name := range c.operands {
		if h.read(name); c.has("stdout", "list", "output") {
			continue
		}
		if !c.has("keep") && !strings.HasSuffix(c.name, "zstd") {
			h.change(name, choose(c.has("recursive"), removingTree, removing))
		}
		if c.has("decompress") || strings.Contains(c.name, "un") {
			for _, packed := range h.locate(name) {
				h.change(strings.TrimSuffix(packed, path.Ext(packed)), replacing)
			}
		}
	}
}

// diskTool judges the programs that format or partition, and reports whether c is one.
func (h *hearing) diskTool(c *command) bool {
	switch name, _, _ := strings.Cut(c.name, "."); name {
	case "mkfs", "mke2fs", "mkswap", "mkdosfs", "blkdiscard", "pvcreate", "pvremove", "newfs_hfs", "newfs_apfs":
	case "wipefs":
		if len(c.flags) == 0 {
			return true
		}
	case "fdisk", "sfdisk", "cfdisk", "gdisk", "sgdisk", "parted":
		if c.has("l", "list", "p", "print", "dump") || slices.Contains(c.operands, "print") {
			return true
		}
	case "cryptsetup":
		if verb := c.operand(0); verb != "luksFormat" && verb != "erase" && verb != "luksErase" {
			return true
		}
	case "diskutil":
		if containsAny(strings.ToLower(c.operand(0)+c.operand(1)), "erase", "partition", "zerodisk", "randomdisk", "reformat", "delete") {
			h.refuseDestruction("a disk")
		}
		return true
	default:
		return false
	}
	h.changeAll(c.operands, writing)
	return true
}

// copier judges the programs that take sources and a destination.
func (h *hearing) copier(c *command, operands []string) {
	if c.name == "install" && c.has("directory") {
		h.makeFolders(operands)
		return
	}
	sources := operands
	destination := c.value("target-directory")
	switch {
	case c.has("dry-run"):
		return
	case destination != "":
	case len(operands) > 1:
		sources = operands[:len(operands)-1]
		destination = operands[len(operands)-1]
	case c.name == "ln":
		destination = "."
	default:
		return
	}
	if sources = h.matched(sources); isRemote(c, destination) {
		destination = ""
	}
	for _, source := range sources {
		if !isRemote(c, source) {
			h.takeFrom(c, source, destination)
		}
	}
	if destination == "" {
		return
	}
	for _, target := range h.locate(destination) {
		intoFolder := len(sources) > 1 || c.has("target-directory") || strings.HasSuffix(target, "/") || !c.has("no-target-directory") && h.isFolder(target)
		for _, source := range sources {
			h.putAt(c, source, target, intoFolder)
		}
	}
}

func isRemote(c *command, name string) bool {
	host, _, found := strings.Cut(name, ":")
	return found && !strings.Contains(host, "/") && (c.name == "rsync" || c.name == "scp")
}

// takeFrom judges what happens to a source: it is moved, linked or read.
func (h *hearing) takeFrom(c *command, source, destination string) {
	switch {
	case c.name == "mv" || c.name == "git" || c.has("remove-source-files"):
		h.change(source, removingTree)
	case c.name == "ln" && c.has("symbolic"):
		h.change(source, writing)
		// The text of a symlink is read from the link's own folder.
		if folder := h.here(destination); !strings.HasPrefix(source, "/") {
			if !h.isFolder(folder) {
				folder = path.Dir(folder)
			}
			h.change(absolute(folder, source), writing)
		}
	case c.name == "ln" || c.name == "link" || c.name == "cp" && c.has("link", "symbolic"):
		h.change(source, writingTree)
	default:
		h.read(source)
	}
}

// putAt judges what a source becomes at the destination.
func (h *hearing) putAt(c *command, source, target string, intoFolder bool) {
	name := path.Base(source[strings.LastIndexByte(source, ':')+1:])
	contentsOnly := name == "." || name == ".." || c.name == "ditto" || c.name == "rsync" && strings.HasSuffix(source, "/")
	if c.has("parents") {
		name = source
	}
	if intoFolder && !contentsOnly {
		target += "/" + name
	}
	h.busy = true
	if !contentsOnly {
		h.changePath(target, choose(c.name == "mv" || c.name == "ln", replacing, writing))
	}
	if strings.HasPrefix(target, unknown) {
		return
	}
	if c.has("delete", "exchange") {
		h.changePath(target+"/", removingTree)
	}
	switch {
	case c.name == "ln" && c.has("symbolic"):
		if h.links == nil {
			h.links = map[string]string{}
		}
		link, _ := h.resolve(target, false)
		h.links[link] = source
		h.copyTree(source, link)
	case c.name == "mv" || c.name == "ditto" || c.has("recursive", "archive"):
		folder, _ := h.resolve(target, true)
		h.copyTree(source, folder)
	}
	if content := h.files[h.here(source)]; content != nil {
		h.remember(path.Clean(target), content)
	}
	if name == "*" && h.amongGuarded(path.Dir(path.Clean(target))) {
		h.refuseUnlisted(source)
	}
}

// copyTree judges each file of a folder that lands where guarded files are or could be.
func (h *hearing) copyTree(source, target string) {
	sensitive := func(dir string) bool {
		return h.mayHoldGuarded(dir) || slices.ContainsFunc(h.places.wiring, func(file string) bool { return holds(dir, file) })
	}
	if !sensitive(target) {
		return
	}
	if dir := h.here(source); h.folders[dir] || !h.isFolder(dir) {
		if h.amongGuarded(target) && h.isFolder(target) {
			h.refuseUnlisted(source)
		}
		return
	}
	h.walk(h.here(source), "", func(rel string, isDir bool) bool {
		if !isDir {
			h.changePath(path.Join(target, rel), writing)
		}
		return isDir && sensitive(path.Join(target, rel))
	})
}

func (h *hearing) refuseUnlisted(source string) {
	h.ask(ruleUnseen, "What is in %s cannot be listed, and it would land among guarded files. Put it in a folder of its own.", shown(source))
}

package programs

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"familiar/ward/judge/shell"
)

// writer follows the programs that change the files they are given, and reports whether c is one.
func writer(t *Tracer, c *Command) bool {
	switch c.Name {
	case "rm":
		changeAll(t, c.Operands, choose(c.Has("recursive"), RemovingTree, removing))
	case "unlink":
		changeAll(t, c.Operands, removing)
	case "rmdir":
		changeAll(t, c.Operands, vacating)
	case "rimraf", "srm", "wipe", "del", "del-cli", "premove", "safe-rm":
		changeAll(t, c.Operands, RemovingTree)
	case "trash", "trash-put", "trash-cli", "trashy", "gvfs-trash", "rmtrash", "rip", "gomi", "gtrash":
		trash(t, c.Operands)
	case "gio", "kioclient", "kioclient5":
		desktopFiles(t, c)
	case "rename":
		changeAll(t, c.From(1), vacating)
	case "shred":
		changeAll(t, c.Operands, Wiping)
	case "truncate":
		changeAll(t, c.Operands, choose(shell.HasAnyPrefix(c.Value("size"), "+", ">"), Writing,
			choose(c.Value("size") == "0", Wiping, Overwriting)))
	case "tee", "sponge":
		for _, name := range c.Operands {
			t.effects.Change(name, choose(c.Has("a", "append"), Writing, Overwriting))
			t.disk.WritingTo(name, c.Has("a", "append")).Add(&c.Invocation)
		}
		c.ReadsOnly = true
	case "touch", "fallocate", "mkfifo", "mknod", "dos2unix", "unix2dos",
		"recode", "sudoedit", "mdformat":
		changeAll(t, c.Operands, Writing)
	case "sd":
		changeAll(t, c.From(2), Writing)
	case "vi", "vim", "nvim", "ex", "ed", "nano", "pico", "emacs", "emacsclient", "micro", "hx",
		"joe", "kak":
		editor(t, c)
	case "chmod", "chown", "chgrp", "chattr", "chflags", "setfacl", "xattr":
		permissions(t, c)
	case "mkdir":
		makeFolders(t, c.Operands)
	case "dd":
		for _, operand := range c.Operands {
			switch key, name, _ := strings.Cut(operand, "="); key {
			case "if":
				t.effects.Read(t.env.ExpandHome(name))
			case "of":
				t.effects.Overwrite(t.env.ExpandHome(name))
			}
		}
	case "gzip", "gunzip", "bzip2", "bunzip2", "xz", "unxz", "zstd", "unzstd":
		compressor(t, c)
	case "cp", "mv", "ln", "link", "install", "rsync", "scp", "ditto":
		copier(t, c, c.Operands)
	case "mount":
		changeAll(t, c.From(1), writingTree)
	default:
		return diskTool(t, c)
	}
	return true
}

// trash follows a trash program. Some take an empty name for the folder that they are in.
func trash(t *Tracer, names []string) {
	t.trashes = true
	for _, name := range names {
		t.effects.Change(cmp.Or(name, "."), Discarding)
	}
}

// desktopFiles follows the file tools of GNOME and KDE.
func desktopFiles(t *Tracer, c *Command) {
	var names []string
	for _, name := range c.From(1) {
		names = append(names, t.env.ExpandHome(name))
	}
	switch verb := c.Operand(0); {
	case verb == "trash" && !c.Has("restore", "list"):
		trash(t, names)
	case verb == "move" && len(names) > 0 && strings.HasPrefix(names[len(names)-1], "trash:"):
		trash(t, names[:len(names)-1])
	case verb == "remove" || verb == "rm":
		changeAll(t, names, RemovingTree)
	case verb == "move" || verb == "rename":
		t.shell.Run(append([]string{"mv"}, names...), nil)
	case verb == "copy":
		t.shell.Run(append([]string{"cp"}, names...), nil)
	}
}

func choose(condition bool, yes, no Access) Access {
	if condition {
		return yes
	}
	return no
}

func editor(t *Tracer, c *Command) {
	for _, name := range c.Operands {
		t.effects.Read(name)
		t.effects.Write(name)
	}
	// Editor commands, as in vim -c 'w SOUL.md', can name files of their own.
	c.Code = strings.Join(c.Args, "\n")
	if c.Stdin != nil {
		c.Code += "\n" + t.shell.Drain(c.Stdin)
	}
	t.InlineScript(c.Code)
}

func permissions(t *Tracer, c *Command) {
	if c.Name == "xattr" && !c.Has("w", "d", "c") {
		return
	}
	if c.Name == "chmod" && !c.Has("recursive", "reference") && makesExecutable(c.Operand(0)) {
		for _, name := range c.From(1) {
			t.effects.MakeRunnable(name)
		}
		return
	}
	// The mode or owner is taken for a name too: it names nothing guarded, and `chmod -w FILE` has none.
	changeAll(t, c.Operands, choose(c.Has("recursive"), writingTree, Writing))
	for _, name := range c.Operands {
		if t.state.Abs(name) == t.env.Workspace || t.state.Abs(name) == "/" {
			t.effects.Change(name, writingTree)
		}
	}
}

func makesExecutable(mode string) bool {
	return strings.TrimLeft(mode, "ugoa") == "+x" || strings.TrimPrefix(mode, "0") == "755"
}

func makeFolders(t *Tracer, names []string) {
	for _, name := range names {
		dir := t.state.Abs(name)
		t.effects.MakeFolder(dir)
		t.disk.AddFolder(dir)
	}
}

func compressor(t *Tracer, c *Command) {
	t.effects.Write(c.Value("output"))
	for _, name := range c.Operands {
		t.effects.Read(name)
		if c.Has("stdout", "list", "output") {
			continue
		}
		if !c.Has("keep") && !strings.HasSuffix(c.Name, "zstd") {
			t.effects.Change(name, choose(c.Has("recursive"), MovingAway, vacating))
		}
		if c.Has("decompress") || strings.Contains(c.Name, "un") {
			for _, packed := range t.disk.Locate(name) {
				t.effects.Change(strings.TrimSuffix(packed, path.Ext(packed)), Replacing)
			}
		}
	}
}

// diskTool follows the programs that format or partition, and reports whether c is one.
func diskTool(t *Tracer, c *Command) bool {
	switch name, _, _ := strings.Cut(c.Name, "."); name {
	case "mkfs", "mke2fs", "mkswap", "mkdosfs", "blkdiscard", "pvcreate", "pvremove",
		"newfs_hfs", "newfs_apfs":
	case "wipefs":
		if len(c.Flags) == 0 {
			return true
		}
	case "fdisk", "sfdisk", "cfdisk", "gdisk", "sgdisk", "parted":
		if c.Has("l", "list", "p", "print", "dump") || slices.Contains(c.Operands, "print") {
			return true
		}
	case "cryptsetup":
		if verb := c.Operand(0); verb != "luksFormat" && verb != "erase" && verb != "luksErase" {
			return true
		}
	case "diskutil":
		verbs := strings.ToLower(c.Operand(0) + c.Operand(1))
		if shell.ContainsAny(verbs, "erase", "partition", "zerodisk", "randomdisk", "reformat", "delete") {
			t.effects.Raise(ErasesDisk, "")
		}
		return true
	default:
		return false
	}
	changeAll(t, c.Operands, Writing)
	return true
}

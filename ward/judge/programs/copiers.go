package programs

import (
	"path"
	"strings"

	"familiar/ward/judge/shell"
)

// copier follows the programs that take sources and a destination.
func copier(t *Tracer, c *Command, operands []string) {
	if c.Name == "install" && c.Has("directory") {
		makeFolders(t, operands)
		return
	}
	sources := operands
	destination := c.Value("target-directory")
	switch {
	case c.Has("dry-run"):
		return
	case destination != "":
	case len(operands) > 1:
		sources = operands[:len(operands)-1]
		destination = operands[len(operands)-1]
	case c.Name == "ln":
		destination = "."
	default:
		return
	}
	sources = t.disk.ExpandWildcards(sources)
	if isRemote(c, destination) {
		destination = ""
	}
	for _, source := range sources {
		if !isRemote(c, source) {
			takeFrom(t, c, source, destination)
		}
	}
	if destination == "" {
		return
	}
	for _, target := range t.disk.Locate(destination) {
		intoFolder := len(sources) > 1 || c.Has("target-directory") || strings.HasSuffix(target, "/") ||
			!c.Has("no-target-directory") && t.disk.IsFolder(target)
		for _, source := range sources {
			putAt(t, c, source, target, intoFolder)
		}
	}
}

func isRemote(c *Command, name string) bool {
	host, _, found := strings.Cut(name, ":")
	return found && !strings.Contains(host, "/") && (c.Name == "rsync" || c.Name == "scp")
}

// takeFrom follows what happens to a source: it is moved, linked or read.
func takeFrom(t *Tracer, c *Command, source, destination string) {
	switch {
	case c.Name == "mv" || c.Name == "git" || c.Has("remove-source-files"):
		t.effects.Change(source, moving(t, destination))
	case c.Name == "ln" && c.Has("symbolic"):
		t.effects.Write(source)
		// The text of a symlink is read from the link's own folder.
		if folder := t.state.Abs(destination); !strings.HasPrefix(source, "/") {
			if !t.disk.IsFolder(folder) {
				folder = path.Dir(folder)
			}
			t.effects.Write(shell.Absolute(folder, source))
		}
	case c.Name == "ln" || c.Name == "link" || c.Name == "cp" && c.Has("link", "symbolic"):
		t.effects.Change(source, writingTree)
	default:
		t.effects.Read(source)
	}
}

// moving is what a move to the destination does to its source.
func moving(t *Tracer, destination string) Access {
	switch {
	case destination == "/dev/null":
		return RemovingTree
	case shell.ContainsAny(destination+"/", "/.Trash/", "/share/Trash/"),
		destination != "" && t.host.Places.IsTemporary(t.state.Abs(destination)):
		return Discarding
	}
	return MovingAway
}

// landing is what a copy or a move does to a file that is in its way.
func landing(c *Command, source string) Access {
	switch {
	case c.Name == "mv" && c.Has("no-dereference", "no-clobber", "b", "backup"), c.Name == "ln" && !c.Has("force"):
		// For mv, -n keeps what is there.
		return Writing
	case c.Name == "mv" || c.Name == "ln":
		return Replacing
	case source == "/dev/null":
		return Wiping
	case c.Name == "rsync" || c.Has("no-clobber", "no-dereference", "b", "backup", "u", "update"):
		return Writing
	}
	return Overwriting
}

// putAt follows what a source becomes at the destination.
func putAt(t *Tracer, c *Command, source, target string, intoFolder bool) {
	name := path.Base(source[strings.LastIndexByte(source, ':')+1:])
	contentsOnly := name == "." || name == ".." || c.Name == "ditto" ||
		c.Name == "rsync" && strings.HasSuffix(source, "/")
	if c.Has("parents") {
		name = source
	}
	if intoFolder && !contentsOnly {
		target += "/" + name
	}
	t.effects.Work()
	if !contentsOnly {
		t.effects.ChangePath(target, landing(c, source))
	}
	if c.Has("delete", "exchange") {
		t.effects.ChangePath(target+"/", choose(c.Has("delete"), RemovingTree, MovingAway))
	}
	if strings.HasPrefix(target, shell.Unknown) {
		return
	}
	switch {
	case c.Name == "ln" && c.Has("symbolic"):
		link, _ := t.disk.Resolve(target, false)
		t.disk.AddLink(link, source)
		copyTree(t, source, link)
	case c.Name == "mv" || c.Name == "ditto" || c.Has("recursive", "archive"):
		folder, _ := t.disk.Resolve(target, true)
		copyTree(t, source, folder)
	}
	if c.Name == "mv" || c.Has("remove-source-files") {
		t.effects.Moved(t.state.Abs(source), path.Clean(target))
	}
	if content := t.disk.Written(t.state.Abs(source)); content != nil {
		t.disk.Remember(path.Clean(target), content)
	}
	if name == "*" && t.host.Places.AmongGuarded(path.Dir(path.Clean(target))) {
		t.effects.Raise(UnlistedFiles, source)
	}
}

// copyTree follows each file of a folder that lands where guarded files are or could be.
func copyTree(t *Tracer, source, target string) {
	sensitive := func(dir string) bool {
		return t.host.Places.MayHoldGuarded(dir) || t.host.Places.HoldsWiring(dir)
	}
	if !sensitive(target) {
		return
	}
	if dir := t.state.Abs(source); t.disk.IsAddedFolder(dir) || !t.disk.IsFolder(dir) {
		if t.host.Places.AmongGuarded(target) && t.disk.IsFolder(target) {
			t.effects.Raise(UnlistedFiles, source)
		}
		return
	}
	t.disk.Walk(t.state.Abs(source), "", func(rel string, isDir bool) bool {
		if !isDir {
			t.effects.ChangePath(path.Join(target, rel), Writing)
		}
		return isDir && sensitive(path.Join(target, rel))
	})
}

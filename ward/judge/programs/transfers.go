package programs

import (
	"cmp"
	"path"
	"strings"

	"familiar/ward/judge/shell"
)

// transfer follows the programs whose files are named by a download, an archive or a patch, and
// reports whether c is one.
func transfer(t *Tracer, c *Command) bool {
	switch c.Name {
	case "curl":
		curl(t, c)
	case "wget":
		t.effects.Write(c.Value("output-file"))
		t.effects.Read(c.Value("post-file"))
		if c.Has("output-document") {
			download(t, c, c.Value("output-document"))
		} else {
			downloadNamed(t, c, c.Value("directory-prefix"))
		}
	case "tar":
		tarProgram(t, c)
	case "unzip":
		c.ReadsOnly = c.Has("list")
		if !c.ReadsOnly && len(c.Operands) > 0 {
			unpack(t, c, c.Operands[0], c.Value("d"), c.From(1))
		}
	case "zip":
		t.effects.Write(c.Operand(0))
		pack(t, c.Operand(0), c.From(1), c.Has("move"))
	case "patch":
		patchProgram(t, c)
	case "apply_patch", "applypatch":
		text := c.Operand(0)
		if text == "" {
			text = t.shell.Drain(c.Stdin)
		}
		t.ApplyPatch(text)
	default:
		return false
	}
	return true
}

func curl(t *Tracer, c *Command) {
	changeAll(t, c.Values("dump-header", "cookie-jar"), Writing)
	t.effects.Read(c.Value("upload-file"))
	for _, value := range c.Values("data", "form") {
		if key, name, isFile := strings.Cut(value, "@"); isFile && (key == "" || strings.HasSuffix(key, "=")) {
			t.effects.Read(t.env.ExpandHome(name))
		}
	}
	for _, name := range c.Values("output") {
		download(t, c, shell.Absolute(cmp.Or(c.Value("output-dir"), "."), name))
	}
	if c.Has("remote-name", "remote-name-all") {
		downloadNamed(t, c, c.Value("output-dir"))
	}
}

func download(t *Tracer, c *Command, name string) {
	if path.Base(name) == "-" {
		return
	}
	t.effects.Overwrite(name)
	t.disk.WritingTo(name, false).Add(&c.Invocation)
}

// downloadNamed follows downloads that keep the names at the end of their addresses.
func downloadNamed(t *Tracer, c *Command, dir string) {
	for _, address := range c.Operands {
		address, _, _ = strings.Cut(shell.Plain(address), "?")
		download(t, c, cmp.Or(dir, ".")+"/"+path.Base(address))
	}
}

package programs

import (
	"path"
	"slices"
	"strings"

	"familiar/ward/judge/shell"
)

// Shows reports whether what a command reads or fetches reaches the agent, a file or another machine.
// It does not when it only goes into a variable, a program's environment or a login.
func (t *Tracer) Shows(c *Command) bool {
	if !t.budget.Spend(len(t.commands)) {
		return true
	}
	if hidesValues(c) {
		return false
	}
	if c.Stdout == nil {
		return true
	}
	if file, saved := t.disk.FileOf(c.Stdout); saved {
		return !PrintsOnly(c.Name) && !isEnvFile(file) && !isKeyFile(file)
	}
	return slices.ContainsFunc(t.commands[c.Index+1:], func(next *Command) bool {
		switch {
		case next.Stdin == c.Stdout && isFilter(next) && t.listsEnvironment(c):
			// What the search looks for says whether a secret is among its lines.
			return false
		case next.Stdin == c.Stdout:
			return !consumesInput(next) && (isSender(next) || t.Shows(next))
		case slices.Contains(next.Sources, c.Stdout):
			prints := PrintsOnly(next.Name) || ShowsContent(next.Name)
			return isSender(next) && !signsIn(next) || prints && t.Shows(next)
		}
		return false
	})
}

func isFilter(c *Command) bool {
	return slices.Contains([]string{"grep", "egrep", "fgrep", "rg"}, c.Name) && !c.Has("invert-match") ||
		c.Name == "awk" || c.Name == "sed" && c.Has("n", "quiet")
}

// listsEnvironment reports whether a command prints every variable, or passes that on.
func (t *Tracer) listsEnvironment(c *Command) bool {
	lists := func(c *Command) bool {
		return slices.Contains([]string{"env", "printenv", "set", "export", "declare", "typeset"}, c.Name) &&
			len(c.Operands) == 0 || c.Operand(0) == "/proc/self/environ"
	}
	return lists(c) || (c.Name == "sort" || c.Name == "tr") && slices.ContainsFunc(t.Feeders(c), lists)
}

// ReadUnseen lists the files that are read without being shown, once for each such reading.
func (t *Tracer) ReadUnseen() []string {
	var files []string
	for _, c := range t.commands {
		var names []string
		switch {
		case ShowsContent(c.Name) && !t.Shows(c):
			names = c.Files()
		case c.Name == "openssl" && printsNoKey(c):
			names = c.Values("in")
		case c.Name == "cp" && len(c.Operands) == 2 && isEnvFile(c.Operands[0]):
			// The copy is as much a file of secrets as the first.
			if target := c.Operands[1]; isEnvFile(target) || target == "." || strings.HasSuffix(target, "/") {
				names = c.Operands[:1]
			}
		}
		for _, name := range names {
			for _, dir := range c.Dirs {
				files = append(files, path.Clean(shell.Absolute(dir, name)))
				if path.IsAbs(name) {
					break
				}
			}
		}
	}
	return files
}

func isEnvFile(name string) bool {
	name = path.Base(name)
	return strings.HasPrefix(name, ".env") && !shell.ContainsAny(name, "example", "sample", "template", "dist")
}

func isKeyFile(name string) bool { return path.Ext(name) == ".pem" || path.Ext(name) == ".key" }

// hidesValues reports whether a command prints at most the names in lines of the form NAME=value.
func hidesValues(c *Command) bool {
	script := strings.ReplaceAll(c.Operand(0), " ", "")
	switch c.Name {
	case "grep", "egrep", "fgrep", "rg":
		return c.Has("o", "only-matching") && endsAtName(script) ||
			c.Has("q", "quiet", "silent", "c", "count", "files-with-matches", "L")
	case "cut":
		return c.Value("f") == "1" && (slices.Contains(c.Args, "-d=") || slices.Contains(c.Args, "="))
	case "awk":
		return c.Value("F") == "=" && strings.HasSuffix(script, "{print$1}")
	case "sed":
		script += c.Value("expression")
		blanks := shell.HasAnyPrefix(script, "s/=.*/", "s/=.+/", "s/=.*$/") && !strings.Contains(script, "&")
		return blanks || c.Has("in-place")
	case "jq":
		return script == "keys" || script == "keys[]" || strings.HasSuffix(script, "|keys")
	}
	return looksOnly(c.Name)
}

func printsNoKey(openssl *Command) bool {
	return slices.Contains([]string{"x509", "req", "crl"}, openssl.Operand(0)) ||
		openssl.Has("noout", "pubout") && !openssl.Has("text")
}

// endsAtName reports whether a regular expression matches from a line's start, and not past its "=".
func endsAtName(expression string) bool {
	rest := strings.TrimSuffix(strings.ReplaceAll(expression, "[^=]", ""), "=")
	return strings.HasPrefix(rest, "^") && !shell.ContainsAny(rest, ".", "=", "[^", `\S`)
}

// consumesInput reports whether a command takes a secret on its input in order to use it.
func consumesInput(c *Command) bool {
	if slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasSuffix(arg, "-stdin") }) {
		return true
	}
	switch c.Name {
	case "gh", "glab", "docker", "podman", "helm", "kubectl", "wrangler", "vercel", "fly", "codex", "ssh-add", "read":
		return true
	}
	return false
}

func isSender(c *Command) bool {
	switch c.Name {
	case "curl", "wget", "nc", "ncat", "socat", "ssh", "tee":
		return true
	}
	return false
}

// signsIn reports whether a request has its unknown text where a credential belongs.
func signsIn(c *Command) bool {
	return slices.ContainsFunc(c.Values("header", "user", "oauth2-bearer"), shell.IsUnknown)
}

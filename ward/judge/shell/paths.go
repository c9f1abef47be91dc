package shell

import "strings"

// Below returns the path of abs from dir, "." for dir itself. Letter case does not count, as on macOS.
func Below(dir, abs string) (rel string, ok bool) {
	dir = strings.TrimSuffix(dir, "/")
	switch {
	case len(abs) < len(dir), len(abs) > len(dir) && abs[len(dir)] != '/',
		!strings.EqualFold(abs[:len(dir)], dir):
		return "", false
	case len(abs) <= len(dir)+1:
		return ".", true
	}
	return abs[len(dir)+1:], true
}

// Holds reports whether abs is dir or lies under it.
func Holds(dir, abs string) bool {
	_, ok := Below(dir, abs)
	return ok
}

// Absolute joins without cleaning: what ".." means depends on the symlinks before it.
func Absolute(dir, name string) string {
	if strings.HasPrefix(name, "/") || strings.HasPrefix(name, Unknown) {
		return name
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}

// IsSink reports whether writing to the name keeps nothing.
func IsSink(name string) bool {
	switch name {
	case "/dev/null", "/dev/stdout", "/dev/stderr", "/dev/fd/1", "/dev/fd/2":
		return true
	}
	return false
}

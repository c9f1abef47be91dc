package options

import "strings"

// ProgramName is the one name of a program: /usr/bin/python3.12 is python, and GNU's gsed is sed.
func ProgramName(typed string) string {
	name := strings.ToLower(typed[strings.LastIndexByte(typed, '/')+1:])
	switch bare := strings.TrimRight(name, "0123456789."); bare {
	case "python", "pip", "perl", "ruby", "php", "lua":
		return bare
	case "pypy", "ipython":
		return "python"
	case "nodejs":
		return "node"
	case "gawk", "mawk", "nawk":
		return "awk"
	// A package runner such as npx knows a harness by its package.
	case "claude-code":
		return "claude"
	case "gemini-cli":
		return "gemini"
	case "opencode-ai", "openhands-ai":
		return strings.TrimSuffix(bare, "-ai")
	case "bsdtar":
		return "tar"
	case "gsed", "gtar", "grm", "gcp", "gmv", "gln", "gfind", "gxargs", "gtimeout", "gdd":
		return bare[1:]
	}
	return name
}

// IsShell reports whether the program is a shell.
func IsShell(name string) bool {
	switch name {
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "mksh", "fish", "csh", "tcsh":
		return true
	}
	return false
}

package judge

import (
	"os"
	"slices"
	"strings"

	"familiar/model"
	"familiar/model/redact"
)

// mostInEntry keeps an entry short enough to read. A call with more can be approved only as it is.
const mostInEntry = 16

// ShareCredentials reports whether the patterns of two rulings would both allow some value.
func ShareCredentials(a, b string) bool {
	others := model.FingerprintsIn(b)
	isShared := func(fingerprint string) bool { return slices.Contains(others, fingerprint) }
	return slices.ContainsFunc(model.FingerprintsIn(a), isShared)
}

func (f *findings) lookForSecret(text string) {
	found := redact.Credentials(f.tool, text)
	f.credentials = append(f.credentials, found...)
	f.secret = f.secret || len(found) > 0
}

// withCredentials adds the question about literal credentials to any other that the call raises,
// so that one approval can answer both.
func (x *examination) withCredentials(other Ruling, asked bool) (Ruling, bool) {
	entry, unallowed := x.guard.config.entryFor(x.found.credentials)
	if !unallowed || x.onlyRemembers() {
		return other, asked
	}
	verdict := holdsCredential().verdict(nil)
	if asked {
		other.Reason += " " + verdict.Reason
		if other.Pattern != "" {
			other.Credential = entry
		}
		return other, true
	}
	return Ruling{Verdict: verdict, Pattern: entry}, true
}

// onlyRemembers reports whether all that a command line does with its text is to keep a note,
// which the enforcer masks.
func (x *examination) onlyRemembers() bool {
	remembers := false
	for _, c := range x.tracer.Commands() {
		switch {
		case !c.IsInstalled():
			return false
		case c.Name == "familiar" && c.Operand(0) == "remember":
			remembers = true
		case !slices.Contains([]string{"cd", "cat", "echo", "printf"}, c.Name):
			return false
		}
	}
	isFile := func(path string) bool { return path != os.DevNull }
	return remembers && x.call.Kind == model.ToolShell && !slices.ContainsFunc(x.found.Writes, isFile)
}

// entryFor reports whether any of the credentials is not allowed yet, and returns the entry that would
// allow those, if there can be one.
func (c *Config) entryFor(credentials []redact.Credential) (entry string, unallowed bool) {
	if len(credentials) == 0 || c.Fingerprint == nil {
		return "", len(credentials) > 0
	}
	known := map[string]bool{}
	for _, allowed := range c.Allowed {
		for _, fingerprint := range model.FingerprintsIn(allowed) {
			known[fingerprint] = true
		}
	}
	var fingerprints, names []string
	for _, credential := range credentials {
		fingerprint := c.Fingerprint(credential.Value)
		if known[fingerprint] {
			continue
		}
		if len(fingerprints) == mostInEntry {
			return "", true
		}
		known[fingerprint] = true
		fingerprints = append(fingerprints, fingerprint)
		if credential.Name != "" && !slices.Contains(names, credential.Name) {
			names = append(names, credential.Name)
		}
	}
	slices.Sort(fingerprints)
	entry = model.CredentialEntry + strings.Join(fingerprints, " ")
	if len(names) > 0 {
		entry += " (" + strings.Join(names, ", ") + ")"
	}
	return entry, len(fingerprints) > 0
}

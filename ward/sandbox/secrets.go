package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model/wordlist"
)

const (
	// secretPlaces are where secrets are kept, other than in the home's dot-folders.
	secretPlaces = `~/snap ~/Keychains ~/keys ~/secrets ~/credentials
		/etc/shadow /etc/shadow- /etc/gshadow /etc/gshadow- /etc/ssh/ssh_host_*_key /etc/ssl/private /etc/krb5.keytab
		/etc/wireguard /etc/NetworkManager/system-connections /etc/letsencrypt /etc/kubernetes /etc/rancher
		/etc/apt/auth.conf /etc/apt/auth.conf.d /mnt/c/Users/*/.* /mnt/c/Users/*/AppData`
	// secretNames are the files and folders that hold secrets wherever they lie.
	secretNames = `.env .env.* *.env .envrc .netrc .npmrc .pypirc .git-credentials .pgpass .ssh .aws .gnupg .kube
		*.pem *.key *.p12 *.pfx *.ppk *.jks *.keystore *.kdbx *.ovpn *.tfstate *.tfstate.backup *.tfvars
		id_rsa id_ecdsa id_ed25519 credentials.json client_secret*.json service-account*.json *accesskeys.csv
		secrets.json secrets.yaml secrets.yml secrets.toml kubeconfig`
	// harmlessNames are those of secretNames that hold none.
	harmlessNames = ".env.example .env.sample .env.template cacert.pem"

	// The search for secretNames is bounded, since it delays the start and each find costs a mount.
	searchDepth   = 3
	searchEntries = 10_000
	searchFinds   = 100
)

// hideHome leaves of the home folder what has no dot before its name. What is needed is shown afterwards.
func (l *layout) hideHome() {
	if !l.view.shows(l.home) {
		return
	}
	entries, _ := os.ReadDir(l.home) // what cannot be listed is not shown
	// A workspace must show the person's saves, so there each entry is hidden by itself.
	singly := within(l.home, l.paths.Workspace) || l.home == "/"
	if !singly {
		l.view[l.home] = mount{access: empty}
		l.view.mountEntries(l.home, readOnly, func(entry fs.DirEntry) bool { return !isDotted(entry) })
	}
	for _, entry := range entries {
		path := filepath.Join(l.home, entry.Name())
		if isDotted(entry) && (!singly || !wordlist.Among(entry.Name(), ".agent .git")) {
			l.secrets = append(l.secrets, path)
		} else if target, err := os.Readlink(path); err == nil && !singly {
			l.view[path] = mount{link, target}
		}
	}
	for _, folder := range []string{".config", ".local/share", ".local/state"} {
		l.secrets = append(l.secrets, l.inHome(folder))
	}
	// A manager of dot-files keeps them in plain sight, and links to them.
	settings, _ := os.ReadDir(l.inHome(".config"))
	for _, entry := range settings {
		if entry.Type() == fs.ModeSymlink {
			l.secrets = append(l.secrets, filepath.Join(l.inHome(".config"), entry.Name()))
		}
	}
}

func isDotted(entry fs.DirEntry) bool {
	return strings.HasPrefix(entry.Name(), ".")
}

// conceal hides what a path leads to, but not the mounts below it, nor what the person shared or works in.
func (l *layout) conceal(path string) {
	real := realPath(path)
	top, _, _ := strings.Cut(real[1:], "/")
	isSystem := wordlist.Among(top, "bin dev lib lib64 nix proc sbin sys usr") || real == "/etc"
	isWork := within(real, l.paths.Workspace) && !within(l.home, l.paths.Workspace) || real == l.paths.Workspace
	if isWork || within(l.home, real) || isSystem && !within(real, l.home) || l.isShared(real) {
		return
	}
	if l.view.accessTo(real) == readOnly {
		l.view.blank(real)
	}
}

// isShared reports whether the person named a real path, or a folder that holds it.
func (l *layout) isShared(real string) bool {
	return slices.ContainsFunc(l.shared, func(shared string) bool { return within(real, shared) })
}

// hideSecrets hides the known places, those that were noted, and what is named like a secret near the
// top of the home folder.
func (l *layout) hideSecrets() {
	for place := range strings.FieldsSeq(secretPlaces) {
		if rel, ok := strings.CutPrefix(place, "~/"); ok {
			l.conceal(filepath.Join(l.home, rel))
			continue
		}
		found, _ := filepath.Glob(place) // the patterns are sound
		for _, path := range found {
			l.conceal(path)
		}
	}
	for _, path := range slices.Concat(l.secrets, l.findSecrets()) {
		l.conceal(path)
	}
}

// findSecrets searches the home's plain folders, the nearest first.
func (l *layout) findSecrets() (found []string) {
	patterns := strings.Fields(secretNames)
	left := searchEntries
	folders := []string{l.home}
	for range searchDepth {
		var next []string
		for _, folder := range folders {
			entries := firstEntries(folder, min(left, searchEntries/10))
			left -= len(entries) + 1
			for _, entry := range entries {
				path := filepath.Join(folder, entry.Name())
				switch {
				case isDotted(entry) && folder == l.home:
				case isSecretFile(patterns, entry):
					found = append(found, path)
				case entry.IsDir() && !isDotted(entry) && entry.Name() != "node_modules":
					next = append(next, path)
				}
			}
			if left <= 0 || len(found) >= searchFinds {
				return found[:min(len(found), searchFinds)]
			}
		}
		folders = next
	}
	return found
}

func firstEntries(folder string, most int) []fs.DirEntry {
	f, err := os.Open(folder)
	if err != nil {
		return nil
	}
	defer f.Close()
	entries, _ := f.ReadDir(most) // what cannot be listed cannot be listed inside either
	return entries
}

func isSecretFile(patterns []string, entry fs.DirEntry) bool {
	name := strings.ToLower(entry.Name())
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, name) }) &&
		!wordlist.Among(name, harmlessNames)
}

// matches reports whether a name fits a pattern, in which one * stands for any text.
func matches(pattern, name string) bool {
	before, after, isOpen := strings.Cut(pattern, "*")
	if !isOpen {
		return name == pattern
	}
	rest, ok := strings.CutPrefix(name, before)
	return ok && strings.HasSuffix(rest, after)
}

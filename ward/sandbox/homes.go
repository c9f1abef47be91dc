package sandbox

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"familiar/model"
	"familiar/ward/harness"
)

// home is a folder in which a harness keeps both configuration and state.
//
// Harnesses create locks and databases at the top of it, so it cannot be
// read-only; and it cannot be writable, or a configuration file could be created
// there, and would lose its mount at the person's next save. So a private folder
// of ours takes its place, and this table says what of the real one appears in
// it. Names end in / for a folder. Any other name is private to confined runs.
type home struct {
	harness string
	// folder is relative to the person's home, unless variable names another.
	folder, variable string
	// config is read-only, and cannot be created where it is missing.
	config string
	// state is the real thing, writable.
	state string
	// copied is state that the harness replaces by rename, which a mount would refuse.
	copied string
}

func homes() []home {
	return []home{
		{
			harness: "claude", folder: ".claude", variable: "CLAUDE_CONFIG_DIR",
			config: "settings.json settings.local.json keybindings.json CLAUDE.md agents/ commands/ hooks/ local/ output-styles/ plugins/ rules/ skills/",
			state:  ".credentials.json history.jsonl file-history/ plans/ projects/ tasks/ todos/",
			copied: ".claude.json ../.claude.json",
		},
		{
			harness: "codex", folder: ".codex", variable: "CODEX_HOME",
			config: "config.toml hooks.json .env AGENTS.md AGENTS.override.md agents/ hooks/ packages/ plugins/ prompts/ rules/ skills/",
			state:  "auth.json history.jsonl archived_sessions/ log/ sessions/",
			copied: "installation_id version.json",
		},
		{
			harness: "gemini", folder: ".gemini",
			config: "settings.json trustedFolders.json .env GEMINI.md agents/ commands/ extensions/ hooks/ policies/ skills/",
			state:  "oauth_creds.json history/ tmp/",
			copied: "gemini-credentials.json google_accounts.json installation_id projects.json state.json trusted_hooks.json",
		},
		{
			harness: "cursor", folder: ".cursor",
			config: "hooks.json mcp.json commands/ hooks/ plugins/ rules/ skills/",
			state:  "chats/ projects/",
			copied: "cli-config.json",
		},
		{
			harness: "openhands", folder: ".openhands",
			config: "hooks.json mcp.json SOUL.md hooks/ microagents/ plugins/ skills/",
			state:  "conversations/",
			copied: "agent_settings.json cli_config.json",
		},
		{
			harness: "openclaw", folder: filepath.Base(model.OpenClawHome()), variable: "OPENCLAW_STATE_DIR",
			config: "openclaw.json .env extensions/ familiar-plugin/ hooks/ npm/ skills/",
			state:  "agents/ credentials/ cron/ devices/ identity/ logs/ media/ memory/ state/",
		},
		{
			harness: "opencode", folder: ".config/opencode",
			config: "opencode.json opencode.jsonc config.json AGENTS.md agent/ agents/ command/ commands/ plugin/ plugins/ skills/ tool/ tools/",
			copied: "package.json",
		},
		{harness: "opencode", folder: ".local/share/opencode", state: "./"},
		{harness: "opencode", folder: ".local/state/opencode", state: "./"},
		// What is in a cache gets run, so the person's own stays out of reach.
		{folder: ".cache"},
		{folder: ".npm"},
	}
}

// addHomes adds the folder of each harness that has one, and makes it for the harness that program starts.
func (l *layout) addHomes(program string) error {
	for _, h := range homes() {
		folder := filepath.Join(l.home, h.folder)
		if named := os.Getenv(h.variable); filepath.IsAbs(named) {
			folder = named
		}
		if harness, ok := harness.Named(h.harness); !ok || harness.Program == filepath.Base(program) {
			_ = os.MkdirAll(folder, 0o700) // where it cannot be made, the harness could not make it either
		}
		l.view.show(folder)
		real := realPath(folder)
		sharedCache := h.harness == "" && l.view[real].access == writable
		if isDir(real) && real != l.paths.Workspace && real != l.home && !sharedCache {
			if err := l.addHome(h, real); err != nil {
				return fmt.Errorf("cannot prepare %s for the sandbox: %w", folder, err)
			}
		}
	}
	return nil
}

func (l *layout) addHome(h home, folder string) error {
	if h.state == "./" {
		l.view[folder] = mount{access: writable}
		return nil
	}
	ours := filepath.Join(l.paths.State, "confined", strings.ReplaceAll(h.folder, "/", "-"))
	standIn := filepath.Join(ours, "private")
	mirrors := filepath.Join(ours, "config")
	if err := errors.Join(os.MkdirAll(standIn, 0o700), os.MkdirAll(mirrors, 0o700)); err != nil {
		return err
	}
	l.view[folder] = mount{private, standIn}
	if h.harness == "claude" {
		// This moves ~/.claude.json, which it rewrites all the time, out of the read-only home.
		l.settings = append(l.settings, "--setenv", h.variable, folder)
	}
	for name := range strings.FieldsSeq(h.config) {
		path := filepath.Join(folder, name)
		switch {
		case isDir(path):
			l.view[path] = mount{source: realPath(path)}
		case strings.HasSuffix(name, "/"):
			l.view[path] = mount{access: empty}
		default:
			l.mirrors[path] = filepath.Join(mirrors, name)
			l.view[path] = mount{source: l.mirrors[path]}
			if err := refresh(path, l.mirrors[path]); err != nil {
				return err
			}
		}
	}
	for name := range strings.FieldsSeq(h.state) {
		path := filepath.Join(folder, name)
		if strings.HasSuffix(name, "/") {
			_ = os.Mkdir(path, 0o700) // where it cannot be made, it stays private
		}
		if _, err := os.Stat(path); err == nil {
			l.view[path] = mount{writable, realPath(path)}
		}
	}
	for name := range strings.FieldsSeq(h.copied) {
		if err := copyIfNewer(filepath.Join(folder, name), standIn); err != nil {
			return err
		}
	}
	return nil
}

// refresh makes a mirror equal to its file, in place, since the mount holds on to its inode.
func refresh(file, mirror string) error {
	content, err := model.ReadFile(file, model.MaxDocumentBytes)
	if errors.Is(err, fs.ErrNotExist) {
		if content = nil; strings.HasPrefix(filepath.Ext(file), ".json") {
			content = []byte("{}\n")
		}
	} else if err != nil {
		return err
	}
	if old, err := os.ReadFile(mirror); err == nil && bytes.Equal(old, content) {
		return nil
	}
	f, err := os.OpenFile(mirror, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	// Truncating first would show a harness that reloads a file with no hooks.
	_, err = f.Write(content)
	return errors.Join(err, f.Truncate(int64(len(content))), f.Close())
}

// copyIfNewer copies a file into a private folder, where an earlier agent may have left a symlink.
func copyIfNewer(file, folder string) error {
	original, err := os.Stat(file)
	if err != nil {
		return nil //nolint:nilerr // there is nothing to copy
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer root.Close()
	name := filepath.Base(file)
	if copied, err := root.Lstat(name); err == nil && copied.Mode().IsRegular() && !original.ModTime().After(copied.ModTime()) {
		return nil
	}
	content, err := model.ReadFile(file, model.MaxDocumentBytes)
	if err != nil {
		return err
	}
	return cmp.Or(root.RemoveAll(name), root.WriteFile(name, content, 0o600))
}

// makeMountPoints clears the way for each mount in a private folder, where an
// earlier agent may have left a symlink that would send the mount elsewhere.
func (l *layout) makeMountPoints() error {
	for path, m := range l.view {
		parent := l.view[filepath.Dir(path)]
		if parent.access != private {
			continue
		}
		point := filepath.Join(parent.source, filepath.Base(path))
		wantsFile := slices.Contains([]access{readOnly, writable}, m.access) && !isDir(cmp.Or(m.source, path))
		info, err := os.Lstat(point)
		if err != nil || m.access != link && (wantsFile && info.Mode().IsRegular() || !wantsFile && info.IsDir()) {
			continue
		}
		if err := os.RemoveAll(point); err != nil {
			return err
		}
	}
	return nil
}

package sandbox

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"familiar/model/wordlist"
)

// plainGitSettings can name no program, and no place where git would find one.
const plainGitSettings = `user.name user.email core.autocrlf core.eol core.filemode core.ignorecase fetch.prune
	pull.ff pull.rebase push.default push.autosetupremote rerere.enabled`

// networkRemote is the address of a repository elsewhere. Pushing to a folder would run that folder's hooks.
var networkRemote = regexp.MustCompile(`^((https|ssh)://\w|\w+@\w[\w.-]*:\w)[\w.@:/~-]*$`)

// gitSettings are the values of one file of git's, by key.
type gitSettings map[string]string

// KeepGitSettings saves what the agent set in each project's repository, where that can make git run nothing.
// It returns the keys of the rest, which end with the run. Call it after Run.
func (a *Agent) KeepGitSettings(ctx context.Context) (dropped []string, err error) {
	for _, r := range a.repositories {
		if readSettings(r.before) == readSettings(r.current) {
			continue
		}
		keys, err := a.layout.carryOver(ctx, r)
		if err != nil {
			return nil, fmt.Errorf("cannot keep the agent's git settings in %s: %w", r.folder, err)
		}
		dropped = append(dropped, keys...)
	}
	return dropped, nil
}

func (l *layout) carryOver(ctx context.Context, r repository) (dropped []string, err error) {
	config := filepath.Join(r.folder, "config")
	original := readSettings(config)
	draft, err := l.keep(original)
	if err != nil {
		return nil, err
	}
	var before, current, saved gitSettings
	for file, settings := range map[string]*gitSettings{r.before: &before, r.current: &current, draft: &saved} {
		if *settings, err = listGitSettings(ctx, file); err != nil {
			return nil, err
		}
	}
	// Backwards, a remote's url comes before its fetch, and before the branches that follow it.
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(current))) {
		value := current[key]
		if old, ok := before[key]; ok && old == value {
			continue
		}
		if !saved.mayTake(key, value) {
			dropped = append(dropped, key)
			continue
		}
		if _, err := gitConfig(ctx, draft, "--replace-all", "--", key, value); err != nil {
			return nil, err
		}
		saved[key] = value
	}
	slices.Sort(dropped)
	if readSettings(draft) == original {
		return dropped, nil
	}
	// Written in place, the file keeps the mount that another run may have on it.
	return dropped, refresh(draft, config)
}

func (s gitSettings) mayTake(key, value string) bool {
	hasRemote := func(name string) bool { return s["remote."+name+".url"] != "" }
	_, isSet := s[key]
	switch {
	case matches("remote.*.url", key):
		return !isSet && networkRemote.MatchString(value)
	case matches("remote.*.fetch", key):
		name := strings.TrimSuffix(strings.TrimPrefix(key, "remote."), ".fetch")
		return !isSet && hasRemote(name) && value == "+refs/heads/*:refs/remotes/"+name+"/*"
	case matches("branch.*.remote", key):
		return value == "." || hasRemote(value)
	case matches("branch.*.merge", key):
		return strings.HasPrefix(value, "refs/heads/")
	}
	return wordlist.Among(key, plainGitSettings)
}

func listGitSettings(ctx context.Context, file string) (gitSettings, error) {
	listed, err := gitConfig(ctx, file, "--null", "--list")
	settings := gitSettings{}
	for entry := range strings.SplitSeq(listed, "\x00") {
		key, value, _ := strings.Cut(entry, "\n")
		settings[key] = value
	}
	return settings, err
}

// gitConfig runs git on one file, away from any repository.
func gitConfig(ctx context.Context, file string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"config", "--no-includes", "--file", file}, args...)...)
	cmd.Dir = "/"
	said, err := cmd.Output()
	return string(said), err
}

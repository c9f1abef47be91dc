// Package sandbox confines an agent, or a proposal's commands, with bubblewrap.
// Inside, every file is read-only unless it is named as work or as a harness's state.
//
// Start at [Prepare], which lays out an agent's sandbox, and [Agent.Run]. [Trial] is the smaller
// one for proposed code. Both build a view (view.go): the mounts, by path, that become
// bubblewrap's options. homes.go adds the folders that ward/harness lists for each
// harness, and project.go keeps a project's hook files read-only.
//
// For an agent, secrets.go hides the home's dot-files and the other places of secrets, and environment.go
// the credentials among its variables. toolchains.go and settings.go then show what builds need. git.go
// gives it a copy of a repository's settings, and gitsettings.go saves the harmless changes to that.
package sandbox

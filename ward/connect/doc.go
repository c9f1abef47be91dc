// Package connect wires a harness to a workspace's enforcer, takes the wiring out
// again, and says what is wrong with it.
//
// Start at [Connect] and [Disconnect]. They only plan changes to files, so that the person can
// see them first; [Write] makes one. What to write comes from ward/harness, and the editors of
// editors.go splice it into a file, keeping every byte that is the person's. record.go keeps
// the list of connections, and inspect.go and strays.go find the faults that `doctor` reports.
// ignore.go keeps wiring out of git, revival.go leaves the hook its records, and judging.go finds a project's familiar.
//
// service.go writes the systemd unit or launchd job that keeps an enforcer running.
package connect

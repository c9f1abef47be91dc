package sandbox

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"

	"familiar/model"
)

// ErrUnavailable means that nothing can be confined on this machine.
var ErrUnavailable = errors.New("cannot confine a program here")

// appArmorSwitch holds 1 where a program needs an AppArmor profile to have a user namespace.
const appArmorSwitch = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns"

// isolation gives the command its own users, processes and terminal session, and no privilege, even as root.
func isolation() []string {
	return []string{
		"--unshare-user", "--unshare-pid", "--unshare-ipc",
		"--cap-drop", "ALL", "--new-session", "--die-with-parent",
	}
}

// Available returns an ErrUnavailable that says what is missing, or nil.
func Available(ctx context.Context) error {
	_, err := workingBubblewrap(ctx)
	return err
}

func findBubblewrap() (string, error) {
	if runtime.GOOS != "linux" {
		return "", model.Errorf("%w: bubblewrap needs Linux", ErrUnavailable).
			WithHint("run the agent as another Unix user instead: see `familiar run --help`")
	}
	bwrap, err := exec.LookPath("bwrap")
	if err != nil {
		return "", model.Errorf("%w: bubblewrap is not installed", ErrUnavailable).
			WithHint("install it with `sudo apt install bubblewrap`, " +
				"`sudo dnf install bubblewrap` or `sudo pacman -S bubblewrap`")
	}
	return bwrap, nil
}

// workingBubblewrap returns the path of a bwrap that has just been seen to work.
func workingBubblewrap(ctx context.Context) (string, error) {
	bwrap, err := findBubblewrap()
	if err != nil {
		return "", err
	}
	said, err := probe(ctx, bwrap, view{"/": {}})
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if err != nil {
		restricted, _ := os.ReadFile(appArmorSwitch) // other kernels have no such switch
		return "", model.Errorf("%w: %s (%w)", ErrUnavailable, bytes.TrimSpace(said), err).
			WithHint("%s", namespaceHint(bwrap, string(restricted)))
	}
	return bwrap, nil
}

// probe starts a sandbox that does nothing, and returns what bubblewrap says.
func probe(ctx context.Context, bwrap string, v view) ([]byte, error) {
	args := slices.Concat(isolation(), v.arguments(), []string{"--", bwrap, "--version"})
	return exec.CommandContext(ctx, bwrap, args...).CombinedOutput()
}

// namespaceHint says how to let bubblewrap have a user namespace, given the content of appArmorSwitch.
func namespaceHint(bwrap, restricted string) string {
	if strings.TrimSpace(restricted) != "1" {
		return "bubblewrap needs unprivileged user namespaces, which containers and some distributions turn off\n" +
			"allow them for bwrap, or run the agent as another Unix user: see `familiar run --help`"
	}
	return "AppArmor refuses bubblewrap a user namespace, as Ubuntu does from 24.04 on; give it a profile:\n" +
		`echo 'abi <abi/4.0>, profile bwrap "` + realPath(bwrap) + `" flags=(unconfined) { userns, }' ` +
		"| sudo tee /etc/apparmor.d/bwrap\n" +
		"sudo apparmor_parser -r /etc/apparmor.d/bwrap"
}

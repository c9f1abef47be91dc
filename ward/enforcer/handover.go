package enforcer

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"familiar/model"
	"familiar/ward/store/disk"
)

const (
	// TakeOverFlag makes `familiar enforcer` exit with status 0 at once, to show that it can inherit sockets.
	TakeOverFlag = "can-take-over"
	// inheritedVariable lists the descriptors of the listening sockets that the program before left open.
	inheritedVariable = "FAMILIAR_LISTENERS"

	programTick = time.Second
	// installDelay lets an installer finish with the new file.
	installDelay  = 200 * time.Millisecond
	trialPatience = 10 * time.Second
)

// handover passes the process to the program that replaced this one on disk. The sockets stay
// open throughout, so a call that arrives meanwhile waits for the new program's verdict.
type handover struct {
	command []string
	// running is the stamp of the program's file when it started.
	running   string
	inherited map[string]*net.UnixListener
	listeners []*net.UnixListener
	// sockets is set once the handover has begun.
	sockets []*os.File
	// refused is set while the program on disk is another, and cannot take over.
	refused atomic.Bool
}

func newHandover(command []string) *handover {
	h := &handover{command: command, inherited: map[string]*net.UnixListener{}}
	if command == nil {
		return h
	}
	h.running = h.onDisk()
	for word := range strings.FieldsSeq(os.Getenv(inheritedVariable)) {
		descriptor, err := strconv.Atoi(word)
		if err != nil {
			continue
		}
		file := os.NewFile(uintptr(descriptor), "inherited socket")
		opened, _ := net.FileListener(file)
		if listener, ok := opened.(*net.UnixListener); ok {
			listener.SetUnlinkOnClose(true)
			h.inherited[listener.Addr().String()] = listener
		}
		_ = file.Close()
	}
	_ = os.Unsetenv(inheritedVariable)
	return h
}

// onDisk is empty while there is no program.
func (h *handover) onDisk() string {
	info, _ := os.Stat(h.command[0])
	return disk.Stamp(info)
}

// listen returns the inherited socket at path, or else a new one.
func (h *handover) listen(path string) (listener *net.UnixListener, err error) {
	if listener = h.inherited[path]; listener == nil {
		if listener, err = listenAnew(path); err != nil {
			return nil, err
		}
	}
	h.listeners = append(h.listeners, listener)
	return listener, nil
}

// awaitSuccessor returns true once a new program is on disk and fit to take over, and false when ctx ends.
func (h *handover) awaitSuccessor(ctx context.Context, checkFooting func() error, log *slog.Logger) bool {
	unfit := ""
	for model.Pause(ctx, programTick) {
		found := h.onDisk()
		h.refused.Store(found != "" && found == unfit)
		// A successor would start a new ledger in place of a lost one, which only the person may choose.
		if found == "" || found == h.running || found == unfit || checkFooting() != nil {
			continue
		}
		if !model.Pause(ctx, installDelay) || h.onDisk() != found {
			continue
		}
		err := h.tryProgram(ctx)
		if err == nil {
			return true
		}
		if ctx.Err() == nil {
			log.Warn("the new program cannot take over", "error", err)
		}
		unfit = found
	}
	return false
}

func (h *handover) tryProgram(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, trialPatience)
	defer cancel()
	return exec.CommandContext(ctx, h.command[0], "enforcer", "--"+TakeOverFlag).Run()
}

// begin keeps the sockets open past the closing of their listeners.
func (h *handover) begin() error {
	var sockets []*os.File
	for _, listener := range h.listeners {
		socket, err := listener.File()
		if err != nil {
			return err
		}
		sockets = append(sockets, socket)
	}
	for _, listener := range h.listeners {
		listener.SetUnlinkOnClose(false)
	}
	h.sockets = sockets
	return nil
}

// finish becomes the new program, so it returns only if that fails.
func (h *handover) finish() error {
	var descriptors []string
	for _, socket := range h.sockets {
		if _, err := unix.FcntlInt(socket.Fd(), unix.F_SETFD, 0); err != nil {
			return err
		}
		descriptors = append(descriptors, fmt.Sprint(socket.Fd()))
	}
	environment := append(os.Environ(), inheritedVariable+"="+strings.Join(descriptors, " "))
	err := syscall.Exec(h.command[0], h.command, environment)
	for _, socket := range h.sockets {
		_ = socket.Close()
	}
	return model.Errorf("%s was replaced, and the new program cannot be run: %w", h.command[0], err).
		WithHint("start the enforcer again")
}

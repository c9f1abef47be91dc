package main

import (
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
)

// screen is a program in an emulated terminal of 120 by 40 that answers its queries.
type screen struct {
	cmd      *exec.Cmd
	keyboard *os.File
	emulator *vt.Emulator
	output   chan []byte
	// since is when it started, or when keys were last pressed.
	since time.Time
}

func openScreen(cmd *exec.Cmd) *screen {
	s := &screen{cmd: cmd, emulator: vt.NewEmulator(120, 40), output: make(chan []byte, 1024)}
	s.since = time.Now()
	s.keyboard = must(pty.StartWithSize(cmd, &pty.Winsize{Cols: 120, Rows: 40}))
	go func() { _, _ = io.Copy(s.keyboard, s.emulator) }()
	go func() {
		defer close(s.output)
		for {
			chunk := make([]byte, 32<<10)
			n, err := s.keyboard.Read(chunk)
			if err != nil {
				return
			}
			s.output <- chunk[:n]
		}
	}()
	return s
}

func (s *screen) press(keys string) *screen {
	s.since = time.Now()
	return s.typeAhead(keys)
}

func (s *screen) typeAhead(keys string) *screen {
	must(s.keyboard.WriteString(keys))
	return s
}

// until returns the milliseconds until text shows.
func (s *screen) until(text string) float64 {
	for limit := time.After(30 * time.Second); !strings.Contains(s.emulator.String(), text); {
		select {
		case chunk, open := <-s.output:
			if !open {
				log.Panicf("%v ended before %q:\n%s", s.cmd.Args, text, s.emulator)
			}
			_, _ = s.emulator.Write(chunk)
		case <-limit:
			s.close()
			log.Panicf("%v never showed %q:\n%s", s.cmd.Args, text, s.emulator)
		}
	}
	return milliseconds(time.Since(s.since))
}

func (s *screen) close() {
	_ = s.cmd.Process.Signal(syscall.SIGTERM)
	go func() {
		for range s.output {
		}
	}()
	_ = s.cmd.Wait()
	_ = s.keyboard.Close()
}

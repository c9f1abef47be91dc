package logfile_test

import (
	"errors"
	"log/slog"
	"os"
	"strings"
	"testing"
	"time"

	"familiar/model"
	"familiar/model/redact"
	"familiar/ward/enforcer/logfile"
)

const (
	shaped = "ghp_" + "Zq8LmN3xVb7TkR2wYc5HdJ9sFg4PaE6uXo1B"
	learnt = "Tr0ub4dor-x9Lq7"
)

func newLog(t *testing.T) (*slog.Logger, model.Paths) {
	paths := model.Paths{State: t.TempDir()}
	masker := redact.MaskerOf(func() []string { return []string{learnt} })
	return logfile.New(paths, func() redact.Masker { return masker }), paths
}

func contents(t *testing.T, paths model.Paths) string {
	t.Helper()
	text, err := os.ReadFile(logfile.Path(paths))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestNoPartOfALineHoldsASecret(t *testing.T) {
	log, paths := newLog(t)
	for _, secret := range []string{shaped, learnt} {
		log.With("with", secret).WithGroup("group").Error("saw "+secret,
			"error", errors.New("bad "+secret), "list", []string{secret}, slog.Group("inner", "text", secret),
			"clipped", strings.Repeat(" ", 8<<10-10)+secret)
		if text := contents(t, paths); strings.Contains(text, secret[:8]) || !strings.Contains(text, "bad [redacted]") {
			t.Errorf("the log is %s", text)
		}
	}
}

func TestAFaultThatGoesOnIsLoggedEverLessOften(t *testing.T) {
	log, paths := newLog(t)
	start := time.Date(2026, 3, 4, 9, 0, 0, 0, time.UTC)
	fail := func(message string, after time.Duration) {
		if err := log.Handler().Handle(t.Context(), slog.NewRecord(start.Add(after), slog.LevelError, message, 0)); err != nil {
			t.Fatal(err)
		}
	}
	for after := time.Duration(0); after < 24*time.Hour; after += time.Second {
		fail("stuck", after)
	}
	fail("another", 24*time.Hour)
	found, err := logfile.ErrorsSince(paths, time.Time{})
	if err != nil || len(found) < 24 || len(found) > 40 || found[len(found)-1].Message != "another" {
		t.Errorf("got %v, %v", found, err)
	}
	if text := contents(t, paths); !strings.Contains(text, `"skipped":3599`) {
		t.Errorf("the repeats are not counted: %s", text)
	}
	if late, _ := logfile.ErrorsSince(paths, start.Add(24*time.Hour-time.Second)); len(late) != 1 {
		t.Errorf("in the last second: %v", late)
	}
}

func TestTheLogIsLimitedAndPrivate(t *testing.T) {
	log, paths := newLog(t)
	for i := range 320 {
		log.Info("filler", "text", strings.Repeat(" ", 8<<10))
		if i == 200 {
			log.Error("in the older file")
		}
	}
	files, _ := os.ReadDir(paths.State)
	if len(files) != 2 {
		t.Errorf("the files are %v", files)
	}
	for _, file := range files {
		if info, _ := file.Info(); info.Size() > 1<<20 || info.Mode() != 0o600 {
			t.Errorf("%s has %d bytes and mode %v", file.Name(), info.Size(), info.Mode())
		}
	}
	if found, err := logfile.ErrorsSince(paths, time.Time{}); len(found) != 1 {
		t.Errorf("got %v, %v", found, err)
	}
}

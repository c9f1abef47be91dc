package main

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// BenchmarkLargeBinaries reports each command's peak memory in a workspace with 15 binary files of 30 MB.
// No enforcer runs, so each figure includes its work.
func BenchmarkLargeBinaries(b *testing.B) {
	const files, size = 15, 30_000_000
	program := filepath.Join(builtPrograms(b), "familiar")
	for b.Loop() {
		home := b.TempDir()
		workspace := filepath.Join(home, "wren")
		must := func(err error) {
			if err != nil {
				b.Fatal(err)
			}
		}
		must(os.CopyFS(workspace, os.DirFS("testdata/wren")))
		must(os.MkdirAll(filepath.Join(workspace, "skills"), 0o755))
		rewrite := func() {
			for i := range files {
				file, err := os.Create(filepath.Join(workspace, "skills", fmt.Sprint(i, ".bin")))
				must(err)
				_, err = io.CopyN(file, rand.Reader, size)
				must(err)
				must(file.Close())
			}
		}
		measure := func(name, args string) {
			cmd := exec.Command(program, append([]string{"-C", workspace}, strings.Fields(args)...)...)
			cmd.Env = []string{"HOME=" + home}
			if out, err := cmd.CombinedOutput(); err != nil {
				b.Fatalf("familiar %s: %v\n%s", args, err, out)
			}
			peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
			if runtime.GOOS == "linux" {
				peak *= 1024
			}
			b.ReportMetric(peak/1e6, "MB/"+name)
		}
		measure("first-sight", "status")
		measure("show", "show e-1")
		measure("show-json", "show e-1 --json")
		rewrite()
		measure("drift", "inbox")
		measure("show-item", "show d-1")
		measure("veto", "veto --kind drift")
		measure("undo", "undo")
		measure("keep", "approve --kind drift")
		measure("restore", "restore e-1")
		measure("forget", "forget e-2 --everywhere")
		measure("verify", "audit verify")
	}
}

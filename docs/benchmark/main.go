// Command benchmark times the built programs against the peers that it finds on
// PATH, on workspaces that it generates. Run it from the top of the checkout.
// With -recall it measures how well search answers questions instead, and with -digest how good a digest is.
// With -replay it counts the questions that recorded calls raise, and with -cases the wrong verdicts.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// lab is the throwaway machine that everything runs on.
type lab struct {
	dir  string
	runs int
	// only picks rows by a part of their name.
	only     string
	cleanups []func()
}

func main() {
	l := &lab{}
	flag.IntVar(&l.runs, "runs", 15, "runs of each side; the table has their median")
	flag.StringVar(&l.only, "only", "", "run only the rows whose name has this text")
	sweep := flag.Bool("sweep", false, "time every command, pane, socket method and MCP tool at three sizes instead")
	e := exam{lab: l}
	flag.StringVar(&e.data, "recall", "", "measure search's answers instead, on the data in this `folder`")
	flag.StringVar(&e.part, "part", "", "of the data, use only that to tune on (tune) or the rest (held)")
	flag.BoolVar(&e.misses, "misses", false, "list what -recall does not answer, or what -replay stops")
	d := digestExam{lab: l}
	flag.StringVar(&d.data, "digest", "", "measure the digest instead, on the labelled weeks in this `folder`")
	flag.StringVar(&d.prompts, "prompts", "", "with -digest, write each week's request to NAME.txt in this `folder`")
	flag.StringVar(&d.replies, "replies", "", "with -digest, also mark a drafter's NAME.json in this `folder`")
	replay := flag.String("replay", "", "judge the recorded tool calls in this `folder` instead")
	cases := flag.String("cases", "", "judge the labelled calls in this `file` instead")
	flag.Parse()
	d.part = e.part
	log.SetFlags(0)
	if !e.takes("tune") && !e.takes("held") {
		log.Fatalf("-part is tune or held, not %q", e.part)
	}

	l.dir = must(filepath.EvalSymlinks(must(os.MkdirTemp("/tmp", "bench"))))
	defer os.RemoveAll(l.dir)
	defer func() {
		for _, cleanup := range l.cleanups {
			cleanup()
		}
	}()
	if e.data != "" {
		e.run()
		return
	}
	build := exec.Command("go", "build", "-o", l.dir+"/bin/", "./cmd/...")
	build.Stderr = os.Stderr
	check(build.Run())
	check(os.Mkdir(l.dir+"/home", 0o700))
	switch {
	case d.data != "":
		d.run()
	case *replay != "":
		e.replay(*replay)
	case *cases != "":
		e.cases(*cases)
	case *sweep:
		l.sweep()
	default:
		l.compare()
	}
}

// command prepares one of our programs, or a peer, with a throwaway HOME.
func (l *lab) command(dir, program string, args ...string) *exec.Cmd {
	if strings.HasPrefix(program, "familiar") {
		program = filepath.Join(l.dir, "bin", program)
	}
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	cmd.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + l.dir + "/home", "FAMILIAR_STATE=" + l.dir + "/state",
		"TERM=xterm-256color", "LANG=C.UTF-8",
	}
	return cmd
}

// timed runs a whole process, which must succeed.
func timed(cmd *exec.Cmd, stdin string) (time.Duration, string) {
	var out, complaints strings.Builder
	cmd.Stdin = strings.NewReader(stdin)
	cmd.Stdout = &out
	cmd.Stderr = &complaints
	start := time.Now()
	if err := cmd.Run(); err != nil {
		log.Panicf("%v: %v\n%s", cmd.Args, err, &complaints)
	}
	return time.Since(start), out.String()
}

// medians runs the sides in turn, so that noise falls on all alike, after one run to warm each.
func medians(runs int, sides ...func() float64) []float64 {
	samples := make([][]float64, len(sides))
	for range runs + 1 {
		for i, side := range sides {
			samples[i] = append(samples[i], side())
		}
	}
	middles := make([]float64, len(sides))
	for i, all := range samples {
		middles[i] = median(all[1:])
	}
	return middles
}

func median(samples []float64) float64 { return slices.Sorted(slices.Values(samples))[len(samples)/2] }

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func row(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func header(cells ...string) {
	row(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

// check panics, so that the deferred clean-up runs.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

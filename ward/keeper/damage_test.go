package keeper_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"familiar/ward/keeper"
)

func (r *rig) copiesPath() string { return filepath.Join(r.paths.State, keeper.FileName) }

// spoil changes the file of copies between two keepers.
func (r *rig) spoil(change func(content []byte) []byte) {
	r.Helper()
	content, err := os.ReadFile(r.copiesPath())
	r.ok(err)
	spoilt := change(bytes.Clone(content))
	if bytes.Equal(spoilt, content) {
		r.Fatal("nothing was spoilt")
	}
	r.ok(r.keeper.Close())
	r.ok(os.WriteFile(r.copiesPath(), spoilt, 0o600))
	r.restart()
}

// mark is too short and odd to be compressed, so it stands in the file of copies as it is.
const mark = "Qz7#vK\n"

func spoilMark(content []byte) []byte { return bytes.ReplaceAll(content, []byte("Qz7"), []byte("Qz8")) }

func TestADamagedFileOfCopiesIsMadeAgain(t *testing.T) {
	const page = 4096
	spoilers := []func([]byte) []byte{
		func([]byte) []byte { return bytes.Repeat([]byte("rubbish "), 999) },
		func(content []byte) []byte { return content[:page+100] },
		func(content []byte) []byte { return bytes.ReplaceAll(content, []byte("holder"), []byte("hxlder")) },
		spoilMark,
	}
	for _, number := range []int{2, 3, 4} {
		spoilers = append(spoilers, func(content []byte) []byte {
			_, _ = rand.NewChaCha8([32]byte{}).Read(content[number*page:][:page])
			return content
		})
	}
	for _, spoiler := range spoilers {
		r := newRig(t)
		r.write(first, textOf(first)+mark)
		r.lost()
		r.spoil(spoiler)
		r.keeper.Check(t.Context())
		r.lost()
		r.remove(first, second)
		r.ok(r.decide(r.lost(first, second), false))
		r.holds(first, textOf(first)+mark)
		r.holds(second, textOf(second))
	}
}

func TestALossOutlastsDamageToAnotherCopy(t *testing.T) {
	r := newRig(t)
	r.write(first, textOf(first)+mark)
	r.lost()
	r.remove(first, second)
	item := r.lost(first, second)
	r.spoil(spoilMark)
	if err := r.decide(item, false); err == nil {
		t.Fatal("a damaged copy was restored")
	}
	r.ok(r.decide(r.lost(second), false))
	r.holds(second, textOf(second))
}

func TestForgettingReachesIntoADamagedFile(t *testing.T) {
	r := newRig(t)
	r.write(first, textOf(first)+mark)
	r.lost()
	r.spoil(func(content []byte) []byte { return content[:len(content)-4096] })
	r.ok(r.keeper.Scrub(func(content []byte) []byte { return bytes.ReplaceAll(content, []byte(mark), nil) }))
	if r.stateHolds(mark) {
		t.Fatal("the text is still in the state folder")
	}
}

func TestDeletedCopiesAreNeverSaidToBeRestored(t *testing.T) {
	r := newRig(t)
	r.remove(first)
	item := r.lost(first)
	r.ok(os.Remove(r.copiesPath()))
	r.lost(first) // the open file still had it
	r.ok(os.Remove(r.copiesPath()))
	r.restart()
	if err := r.decide(item, false); err == nil || !strings.Contains(err.Error(), "no copy") {
		t.Fatalf("got %v", err)
	}
	r.lost()
}

func TestCopiesThatCannotBeMadeAreAProblem(t *testing.T) {
	r := newRig(t)
	r.ok(os.Remove(r.copiesPath()))
	r.ok(os.Mkdir(r.copiesPath(), 0o700))
	r.restart()
	_, err := r.keeper.Look(t.Context())
	if problems := r.keeper.Problems(); err == nil || len(problems) != 1 || problems[0].Fix == "" {
		t.Fatalf("got %v and %+v", err, problems)
	}
	r.ok(os.Remove(r.copiesPath()))
	r.lost()
	if problems := r.keeper.Problems(); problems != nil {
		t.Fatalf("got %+v", problems)
	}
}

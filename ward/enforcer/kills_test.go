package enforcer_test

import (
	"cmp"
	"errors"
	"flag"
	"math/rand/v2"
	"path/filepath"
	"testing"
	"time"

	"familiar/ward/wire"
)

var kills = flag.Int("kills", 20, "how often TestKillDuringWrites kills the enforcer")

// victim is a kind of write to kill the enforcer in. Its functions are called in this order.
type victim struct {
	// prepare, if set, does what must come before each write.
	prepare func()
	// write returns the event that confirms it, if it has one.
	write func() (wire.Receipt, error)
	// atKill, if set, runs between the kill and the next start.
	atKill func()
	// check fails unless the last write was made whole or not at all, and says which.
	check func() (made bool)
}

// crashRig is a rig whose enforcer is a process.
type crashRig struct {
	*rig
	child  child
	random *rand.Rand
	// number differs for each write.
	number int
	// window is the time from the start of a write within which the kill falls.
	window time.Duration
	// killed is closed when the present write's enforcer has been killed.
	killed    chan struct{}
	confirmed []wire.Receipt
}

func TestKillDuringWrites(t *testing.T) {
	kinds := []struct {
		name  string
		setUp func(*crashRig) victim
	}{
		{"approvals", approvals}, {"promotions and undos", promotions}, {"digests", digests},
		{"bursts", bursts}, {"notes", rememberedNotes}, {"grants", grants}, {"the index", indexing},
		{"copies", copying}, {"restored logs", restoring}, {"a migration", migration},
	}
	for i, kind := range kinds {
		t.Run(kind.name, func(t *testing.T) {
			r := &crashRig{rig: warded(t), random: rand.New(rand.NewPCG(5, uint64(i)))}
			share := (*kills + i) / len(kinds)
			r.survive(kind.setUp(r), share)
		})
	}
}

func (r *crashRig) survive(v victim, kills int) {
	r.respawn()
	var cutShort, notMade int
	for range kills {
		isConfirmed := r.writeUntilKilled(v)
		r.killed = nil
		if v.atKill != nil {
			v.atKill()
		}
		r.respawn()
		made := v.check()
		if isConfirmed {
			equal(r.rig, "a confirmed write was made", made, true)
		} else {
			cutShort++
		}
		if !made {
			notMade++
		}
	}
	recorded := map[string]bool{}
	for _, event := range r.events("") {
		recorded[event.ID] = event.Authorization != ""
	}
	for _, receipt := range r.confirmed {
		equal(r.rig, "confirmed "+receipt.Event+" is recorded, once", receipt.Event == "" || recorded[receipt.Event], true)
		delete(recorded, receipt.Event)
	}
	for _, pattern := range []string{".*.md*", "memory/.*", "skills/*/.*", "skills/*/*/.*", ".agent/.*"} {
		leftovers, _ := filepath.Glob(r.abs(pattern))
		equal(r.rig, "temporary files like "+pattern, len(leftovers), 0)
	}
	r.audit()
	r.Logf("%d kills, %d confirmed writes, %d cut short, of which %d were not made",
		kills, len(r.confirmed), cutShort, notMade)
}

// writeUntilKilled widens the window when a write is cut short and narrows it when one is not, so that
// the kills reach every part of a write on any machine. Now and then one comes right after the reply.
func (r *crashRig) writeUntilKilled(v victim) (isConfirmed bool) {
	for {
		r.number++
		r.killed = make(chan struct{})
		if v.prepare != nil {
			v.prepare()
		}
		delay := patience
		if r.window > 0 {
			delay = time.Duration(r.random.Int64N(int64(r.window)))
		}
		started := time.Now()
		killer := time.AfterFunc(delay, func() { r.stop(); close(r.killed) })
		receipt, err := v.write()
		if err == nil {
			r.window = cmp.Or(r.window, 2*time.Since(started)) * 7 / 8
			r.confirmed = append(r.confirmed, receipt)
		} else {
			r.window = r.window * 12 / 11
		}
		if !killer.Stop() {
			<-r.killed
			if _, isRefusal := errors.AsType[*wire.Refusal](err); isRefusal || delay == patience {
				r.Fatal("the write failed by itself: ", err)
			}
			return err == nil
		}
		r.ok(err)
		if delay != patience && r.random.IntN(4) == 0 {
			r.stop()
			return true
		}
	}
}

func (r *crashRig) respawn() {
	r.stop()
	r.spawn(r.child)
}

// await polls for what the enforcer does unasked. It gives up when the enforcer is killed.
func (r *crashRig) await(happened func() bool) error {
	for deadline := time.Now().Add(patience); !happened(); {
		select {
		case <-r.killed:
			return errors.New("killed")
		case <-time.After(time.Millisecond):
			if time.Now().After(deadline) {
				return errors.New("it never happened")
			}
		}
	}
	return nil
}

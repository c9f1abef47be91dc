package memory

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// ForEach calls work with each number below count, on every core.
func ForEach(count int, work func(i int)) {
	InParallel(count, func() func(int) bool {
		return func(i int) bool {
			work(i)
			return true
		}
	})
}

// InParallel is [ForEach] for work that keeps buffers, or that may stop early. It makes a worker for
// each core and hands out the numbers in order. A worker stops when it returns false, so what was
// done is always a prefix.
func InParallel(count int, newWorker func() func(i int) bool) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count) {
		workers.Go(func() {
			work := newWorker()
			for {
				i := int(next.Add(1)) - 1
				if i >= count || !work(i) {
					return
				}
			}
		})
	}
	workers.Wait()
}

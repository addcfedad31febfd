package conversation

import (
	"context"
	"sync"
	"time"
)

// queue runs jobs one at a time, in order. Adding one never blocks.
type queue struct {
	wake chan struct{}

	mu      sync.Mutex
	jobs    []*job
	waiting map[any]*job
}

type job struct {
	key any
	run func()
}

func newQueue() *queue {
	return &queue{wake: make(chan struct{}, 1), waiting: map[any]*job{}}
}

func (q *queue) add(run func()) { q.merge(nil, run) }

// merge adds a job, or puts it in the place of a waiting one with the same key.
// So a busy file has one place in the queue, like any other.
func (q *queue) merge(key any, run func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if waiting := q.waiting[key]; waiting != nil {
		waiting.run = run
		return
	}
	added := &job{key, run}
	q.jobs = append(q.jobs, added)
	if key != nil {
		q.waiting[key] = added
	}
	select {
	case q.wake <- struct{}{}:
	default:
	}
}

func (q *queue) take() *job {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.jobs) == 0 {
		return nil
	}
	first := q.jobs[0]
	q.jobs[0], q.jobs = nil, q.jobs[1:]
	delete(q.waiting, first.key)
	return first
}

func (q *queue) run(ctx context.Context) {
	for ctx.Err() == nil {
		if next := q.take(); next != nil {
			next.run()
			continue
		}
		select {
		case <-q.wake:
		case <-ctx.Done():
		}
	}
}

// alarm is a one-shot timer that adds a job to a queue.
type alarm struct{ timer *time.Timer }

// set replaces the alarm. The zero time clears it.
func (a *alarm) set(q *queue, at time.Time, run func()) {
	a.clear()
	if !at.IsZero() {
		a.timer = time.AfterFunc(time.Until(at), func() { q.add(run) })
	}
}

func (a *alarm) clear() {
	if a.timer != nil {
		a.timer.Stop()
		a.timer = nil
	}
}

// task is slow work that runs off the loop. It returns the job that puts its result in place.
type task func() (finish func())

// perform asks the loop for tasks and runs them. Their results are on the loop's queue when it returns.
func (l *Library) perform(plan func() []task) {
	var tasks []task
	if !l.call(func() { tasks = plan() }) {
		return
	}
	EachInParallel(tasks, func(t task) {
		if l.ctx.Err() == nil {
			l.loop.add(t())
		}
	})
}

// start runs a task in the background. Only the loop calls it.
func (l *Library) start(t task) {
	l.workers.Go(func() { l.loop.add(t()) })
}

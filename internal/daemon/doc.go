// Package daemon is the one process per user that knows all agents. It owns the roster,
// the transcripts and the durable queue, and serves the protocol.
//
// methods.go lists the handler of each request, and most other files have the handlers of one feature.
// The rules that they apply are those of the package agent. All of them are written with these few means:
//
//   - A call is one request. It is also a context, which ends when its client cancels it or leaves.
//   - d.managed finds the runner of an agent that agentd runs. d.find also finds an observed session,
//     which was started elsewhere and has no runner.
//   - A runner is one agent's goroutine, and only that may touch r.agent. r.ask runs a function there and waits
//     for it, r.post does not wait, and r.await waits until a condition holds there.
//   - On that goroutine, r.step gives the agent an input and carries out the effects. r.commit first writes to
//     the store, and steps only if that succeeds, so a request that fails has changed nothing.
//   - r.snapshot and r.shown are the agent as it was last published. Any goroutine may read them, and none waits.
//   - r.saver makes the agent's writes in order, and may lag. Code that reads the store first flushes the saver,
//     or lays an overlay of the unsaved messages over what it has read.
package daemon

// Package agent is one managed agent's rules: its queue, receipts, turns, pauses and status.
//
// It does no I/O and reads no clock. The daemon gives Step an Input and the time, carries out the
// Effects that it returns, and gives their results back as further inputs.
//
// Each file has one part of the rules, and Step calls the parts in order. They share these words:
//
//   - The report is the holder's latest word on its program, and the view is what that says of the screen.
//     The two tell what is seen. The session is what the transcript says, and tells what is recorded.
//     Either may be the first to tell of a turn, and either may miss one.
//     Until the holder is heard from, the report is a stand-in whose Seq is 0.
//   - The verdict is the state that this evidence gives: whether the agent is ready, and if not, why.
//   - The record is the agent as the store has it. All else that Agent holds is lost with the daemon.
//     In its State, Turn is how the latest turn stands, Latest is that turn's stored row, Turns is the
//     holder's count as last seen, and TurnAfter is a time before which that turn cannot have begun.
//   - A message waits in the queue, is offered to the holder, and is settled once its fate is known.
//     One that went in is then followed until its turn has ended.
//   - a.passed(t) reports whether the time t has come. If it has not, it also asks for a step at t, so
//     every wait is written as a condition and none sets a timer.
//
// These hold after every step. Each is followed by the test that holds it.
//
//  1. A message is offered only when every gate is open, and never past a draft, a question or a
//     screen that is not understood. (TestGates, TestTheQueueFollowsItsModel)
//  2. Messages go in the order accepted, but for those that ask to overtake or have a time. (TestTheQueueFollowsItsModel)
//  3. A message is stored as sending before it is offered, and only the holder's word returns it to the
//     queue. So none goes in twice, wherever the daemon dies. (TestTheQueueFollowsItsModel)
//  4. What was queued before a turn went wrong is paused. (TestTheQueueFollowsItsModel)
//  5. An agent never reads ready between two queued messages. (TestReadyDoesNotFlashBetweenMessages)
//  6. One prompt proves one message. (TestLateProof)
//  7. Turns are numbered from 1 without a gap, whoever typed them, and a delivered message names
//     its own. (TestTurnsAreNumbered)
//  8. The queue does not outrun the transcript, so no reply is lost. (TestTheQueueDoesNotOutrunTheTranscript)
//  9. A turn's end is told once its files are recorded, and git holds up nothing for longer than
//     CheckpointWithin. (TestATurnsEndComesWithItsChanges, TestAMessageWaitsForGitOnlySoLong)
package agent

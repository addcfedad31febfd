package agent

import (
	"syscall"

	"golang.org/x/sys/unix"

	"agentd/holder"
	"agentd/rpc"
)

// signalled is added to a signal's number for the exit code of a program that it killed.
const signalled = 128

// endingOf says how a program has exited, or nothing if it runs.
func endingOf(report *holder.Report) rpc.Ending {
	switch code := report.ExitCode; {
	case report.Process != rpc.ProcessExited:
		return ""
	case report.Stopped:
		return rpc.EndingStopped
	case code == nil:
		return rpc.EndingLost
	case *code == 0, *code == signalled+int(syscall.SIGINT):
		return rpc.EndingQuit
	case signalOf(rpc.EndingKilled, code) != "":
		return rpc.EndingKilled
	}
	return rpc.EndingCrashed
}

// signalOf names the signal that killed a program.
func signalOf(ending rpc.Ending, code *int) string {
	if ending != rpc.EndingKilled || code == nil || *code <= signalled {
		return ""
	}
	return unix.SignalName(syscall.Signal(*code - signalled))
}

// outcomeOfExit tells a crash from an end that someone asked for.
func (a *Agent) outcomeOfExit() rpc.Turn {
	if a.report.Stopped || a.report.ExitCode == nil {
		return rpc.TurnInterrupted
	}
	switch *a.report.ExitCode {
	case 0, signalled + int(syscall.SIGHUP), signalled + int(syscall.SIGINT), signalled + int(syscall.SIGTERM):
		return rpc.TurnInterrupted
	}
	return rpc.TurnError
}

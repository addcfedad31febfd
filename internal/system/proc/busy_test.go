package proc

import (
	"os/exec"
	"runtime"
	"testing"
	"time"
)

func TestBusyTellsWorkFromWaiting(t *testing.T) {
	spinning := exec.Command("/bin/sh", "-c", "while :; do :; done")
	if err := spinning.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = spinning.Process.Kill(), spinning.Wait() }()
	for pid, want := range map[int]bool{spinning.Process.Pid: true, start(t).Process.Pid: false} {
		for limit := time.Now().Add(time.Minute); Busy(pid) != want; runtime.Gosched() {
			if time.Now().After(limit) {
				t.Fatalf("Busy never became %v", want)
			}
		}
	}
}

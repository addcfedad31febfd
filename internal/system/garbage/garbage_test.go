package garbage

import (
	"runtime/metrics"
	"testing"
)

func TestLittleIsKeptUnlessSomeWorkAllowsMore(t *testing.T) {
	expect := func(want uint64, when string) {
		t.Helper()
		percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		if metrics.Read(percent); percent[0].Value.Uint64() != want {
			t.Errorf("%s the percent is %d, want %d", when, percent[0].Value.Uint64(), want)
		}
	}
	KeepLittle()
	expect(50, "at first")
	endOne, endOther := Allow(), Allow()
	endOne()
	expect(100, "while one of two works goes on")
	endOther()
	expect(50, "after both")
}

package pi

import (
	"testing"

	"agentd/aca/internal/acatest"
)

func TestRefusals(t *testing.T) {
	acatest.CheckFailures(t, New(), "refusals-80x24", "context", "limit 03:49:47")
}

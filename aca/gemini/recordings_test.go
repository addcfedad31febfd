package gemini

import (
	"testing"

	"agentd/internal/acatest"
)

func TestRecordings(t *testing.T) { acatest.CheckRecordings(t, New()) }

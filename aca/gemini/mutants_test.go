package gemini

import (
	"testing"

	"agentd/internal/acatest"
)

func TestMutants(t *testing.T) { acatest.CheckMutants(t, New()) }

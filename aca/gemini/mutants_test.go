package gemini

import (
	"testing"

	"agentd/aca/internal/acatest"
)

func TestMutants(t *testing.T) { acatest.CheckMutants(t, New()) }

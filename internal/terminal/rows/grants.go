package rows

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/rpc"
)

// Grants is a CLI's table of the labels that say yes. The first row that fits a label counts.
type Grants []struct {
	// Label is the whole label, in which one * may stand for any text. A label that grants
	// once has no *, so that words which a later version adds to it cannot pass unread.
	Label string
	Grant rpc.Grant
}

// Mark gives the options of an approval, a plan or a trust dialog their grants. The labels of
// other questions may be the model's words, and allow nothing.
func (g Grants) Mark(question *rpc.Question) {
	if !slices.Contains([]rpc.QuestionKind{rpc.QuestionApproval, rpc.QuestionPlan, rpc.QuestionTrust}, question.Kind) {
		return
	}
	for i, option := range question.Options {
		if !option.Refuses && option.Takes == rpc.TakesChoice {
			question.Options[i].Grants = g.of(option.Label)
		}
	}
}

func (g Grants) of(label string) rpc.Grant {
	label = aca.Squeeze(strings.ReplaceAll(label, "’", "'"))
	for _, row := range g {
		start, end, open := strings.Cut(aca.Squeeze(row.Label), "*")
		if rest, starts := strings.CutPrefix(label, start); starts && (rest == "" && !open || open && strings.HasSuffix(rest, end)) {
			return row.Grant
		}
	}
	return ""
}

package mcp

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func stillWaiting(a *rpc.Agent, handle string) string {
	var why string
	switch q := a.Question; {
	case q != nil:
		why = fmt.Sprintf("%s asks the person: %s\nOnly the person can answer, and agentd has told them.",
			a.Name, clip(display.Line(q.Text+" "+q.Detail), maxLineBytes))
	case a.Unreadable:
		why = a.Name + " asks the person something. Only the person can answer, and agentd has told them."
	case a.Status == rpc.AgentLimited:
		why = a.Name + " has hit a usage limit. " + afterLimit(a)
	case a.Stuck != "" || a.Paused:
		why = fmt.Sprintf("%s takes no message until the person sees to it (%s).", a.Name, cmp.Or(a.Stuck, rpc.HoldPaused))
	default:
		why = fmt.Sprintf("%s has not replied yet; its state is %s.", a.Name, a.Word())
	}
	arguments := fmt.Sprintf(`"agent": %q`, a.Name)
	if handle != "" {
		arguments += fmt.Sprintf(`, "handle": %q`, handle)
	}
	return why + "\nTo go on waiting, call wait_for_agent with {" + arguments + "}. You may do other work first."
}

// afterLimit says what is known of how a limited agent's work goes on.
func afterLimit(a *rpc.Agent) string {
	switch {
	case !a.ContinuesAt.IsZero():
		return "It goes on by itself at " + display.Clock(a.ContinuesAt, time.Now()) + "."
	case a.Failure != nil && a.Failure.ResetsAt.After(time.Now()):
		return "That resets at " + display.Clock(a.Failure.ResetsAt, time.Now()) + "."
	}
	return "It is not known when it can go on."
}

func notDelivered(m rpc.Message) error {
	if m.Status == rpc.StatusUnconfirmed {
		return fmt.Errorf("the message may or may not have gone in (%s); look with read_log before you send it again", m.Reason)
	}
	return fmt.Errorf("the message did not go in; it is %s: %s", m.Status, cmp.Or(m.Reason, "the person withdrew it"))
}

// outcome words the end of a turn. A turn that went wrong is an error, so that its last words are not taken for an answer.
func (d daemon) outcome(id string, reply rpc.Reply) (string, error) {
	agent, err := ask[rpc.Agent](d, rpc.MethodAgentGet, rpc.AgentParams{Agent: id})
	if err != nil {
		return "", err
	}
	switch reply.Turn {
	case rpc.TurnInterrupted:
		return "", fmt.Errorf("the turn of %s was interrupted, or the person refused what it asked; do not try another way before you have asked them. Its last words: %s",
			agent.Name, cmp.Or(startOf(reply, maxLastWordsBytes), "none"))
	case rpc.TurnError:
		failure := d.failureOf(&agent, reply.TurnNumber)
		why := cmp.Or(failure.Text, startOf(reply, maxLastWordsBytes), "it gave no reason")
		if failure.IsLimit() {
			why += "\n" + afterLimit(&agent) + " The person's settings may also hand its work to another agent." +
				" Before you start the task again, see list_agents; wait_for_agent without a handle follows the work wherever it goes on."
		}
		return "", fmt.Errorf("the turn of %s failed (%s): %s", agent.Name, failure.Kind, why)
	}
	if agent.HelperOf == d.me.ID && agent.TurnNumber == reply.TurnNumber {
		// The reply is the starter's to read, so the helper does not need the person.
		_, _ = ask[rpc.Agent](d, rpc.MethodAgentMarkSeen, rpc.AgentParams{Agent: id})
	}
	var text strings.Builder
	fmt.Fprintf(&text, "%s has ended turn %d, in %s.", agent.Name, reply.TurnNumber, agent.Cwd)
	if changes := display.Changes(agent.Changes); changes != "" {
		fmt.Fprintf(&text, " Its changes so far are %s; read_diff shows them.", changes)
	}
	text.WriteString(" Its reply:\n\n" + cmp.Or(startOf(reply, maxResultBytes), "(none)"))
	return text.String(), nil
}

// failureOf says why a turn failed. Of the latest the agent knows more, since it has the screen too.
func (d daemon) failureOf(a *rpc.Agent, turn int) *rpc.Failure {
	if a.TurnNumber == turn && a.Failure != nil {
		return a.Failure
	}
	list, _ := ask[rpc.TurnList](d, rpc.MethodAgentTurns, rpc.AgentParams{Agent: a.ID})
	for _, earlier := range list.Turns {
		if earlier.Number == turn && earlier.Failure != nil {
			return earlier.Failure
		}
	}
	return &rpc.Failure{Kind: rpc.FailureOther}
}

// startOf returns so much of a reply, and says where the rest is.
func startOf(reply rpc.Reply, limit int) string {
	said := clip(reply.Text, limit)
	if len(said) < len(reply.Text) {
		said += fmt.Sprintf("\n[Cut short. read_log with turn %d has the rest.]", reply.TurnNumber)
	}
	return said
}

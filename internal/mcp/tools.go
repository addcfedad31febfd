package mcp

import (
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

type startArgs struct {
	Kind     string `json:"kind" jsonschema:"the CLI or profile to start, such as claude or codex; list_agents names those installed"`
	Prompt   string `json:"prompt" jsonschema:"its task; it sees nothing of your conversation, so say all that it needs"`
	Name     string `json:"name,omitempty" jsonschema:"a short name for it, of letters, digits and dashes"`
	Worktree string `json:"worktree,omitempty" jsonschema:"a git branch, made if need be, in whose own folder it works; leave it out to have it work in your folder"`
}

type sendArgs struct {
	Agent string `json:"agent" jsonschema:"the agent's name"`
	Text  string `json:"text" jsonschema:"the message"`
}

type waitArgs struct {
	Agent  string `json:"agent,omitempty" jsonschema:"the agent's name"`
	Handle string `json:"handle,omitempty" jsonschema:"the handle from an earlier result; without it, your latest message to the agent"`
}

type logArgs struct {
	Agent  string `json:"agent" jsonschema:"the agent's name"`
	Turn   int    `json:"turn,omitempty" jsonschema:"a turn's number, from 1; without it, the latest turn"`
	Offset int    `json:"offset,omitempty" jsonschema:"where to go on, from the end of a result that was cut"`
}

type diffArgs struct {
	Agent  string `json:"agent" jsonschema:"the agent's name"`
	Turn   int    `json:"turn,omitempty" jsonschema:"a turn's number, from 1; without it, all turns"`
	Path   string `json:"path,omitempty" jsonschema:"only this file or folder, from the repository's root"`
	Offset int    `json:"offset,omitempty" jsonschema:"where to go on, from the end of a result that was cut"`
}

type agentArgs struct {
	Agent string `json:"agent" jsonschema:"the agent's name"`
}

func (s *server) addTools(protocol *sdk.Server) {
	reads := &sdk.ToolAnnotations{ReadOnlyHint: true}
	const waits = " Waits for the reply. If that takes long, or the agent asks the person something, it returns a handle for wait_for_agent instead."
	offer(s, protocol, &sdk.Tool{
		Name: "list_agents", Annotations: reads,
		Description: "List this project's agents with their state, and the kinds that start_agent takes.",
	}, (*toolCall).listAgents)
	offer(s, protocol, &sdk.Tool{
		Name: "start_agent",
		Description: "Start another AI coding agent in this project and give it a task." + waits +
			" For a review of your uncommitted work, leave worktree out. For edits beside your own, give one: it starts from the last commit." +
			" The same call again starts no second agent; for that, give another name.",
	}, (*toolCall).startAgent)
	offer(s, protocol, &sdk.Tool{
		Name: "send_message",
		Description: "Send a message to a running agent of this project. It goes in when that agent's turn has ended." + waits +
			" Until you have the reply, the same call again sends nothing twice. A message cannot answer a question or an approval.",
	}, (*toolCall).sendMessage)
	offer(s, protocol, &sdk.Tool{
		Name: "wait_for_agent", Annotations: reads,
		Description: "Go on waiting for an agent's reply, after start_agent or send_message returned a handle. Call it again while it returns one.",
	}, (*toolCall).waitForAgent)
	offer(s, protocol, &sdk.Tool{
		Name: "read_log", Annotations: reads,
		Description: "Read one turn of an agent's conversation: the prompt, what it said, and a line for each tool that it used.",
	}, (*toolCall).readLog)
	offer(s, protocol, &sdk.Tool{
		Name: "read_diff", Annotations: reads,
		Description: "Read what an agent has changed in the files, as a git diff.",
	}, (*toolCall).readDiff)
	offer(s, protocol, &sdk.Tool{
		Name:        "stop_agent",
		Description: "Stop an agent that you started, and those that it started. Its files, worktree and conversation stay.",
	}, (*toolCall).stopAgent)
}

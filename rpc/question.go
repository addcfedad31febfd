package rpc

// Question is what an agent asks.
type Question struct {
	// ID is new for each asking, even of the same words.
	ID   string       `json:"id"`
	Kind QuestionKind `json:"kind"`
	Text string       `json:"text"`
	// Detail is the command, file or plan that the question is about.
	Detail  string     `json:"detail,omitempty"`
	Diff    []FileDiff `json:"diff,omitempty"`
	Options []Option   `json:"options"`
	// Cut is true when the screen does not show all of the text, detail or options.
	Cut bool `json:"cut"`
	// HeldBy is "draft" while a person's draft keeps the question from taking an answer.
	HeldBy Hold `json:"heldBy,omitempty"`
}

// Option is one answer to a question.
type Option struct {
	Label       string `json:"label"`
	Description string `json:"description,omitempty"`
	Takes       Takes  `json:"takes"`
	Selected    bool   `json:"selected"`
	Ticked      bool   `json:"ticked"`
	// Note is true when the option may be given with a text, as a refusal with its reason.
	Note bool `json:"note"`
	// Refuses marks the option that turns an approval, a plan or trust down.
	Refuses bool `json:"refuses"`
	// Grants is how much an option that says yes allows. It is empty where that is not known.
	Grants Grant `json:"grants,omitempty"`
}

// Grant is how far a yes reaches.
type Grant string

// The grants. Only GrantOnce may stand behind a button that does not carry the option's own label.
const (
	// GrantOnce allows what the question shows, and nothing more.
	GrantOnce Grant = "once"
	// GrantSession also allows more of the same until the conversation ends.
	GrantSession Grant = "session"
	// GrantAlways is saved in the CLI's settings.
	GrantAlways Grant = "always"
	// GrantMode changes the CLI's permission mode.
	GrantMode Grant = "mode"
)

// FileDiff is the whole change to one file that an approval would allow.
type FileDiff struct {
	Path   string `json:"path"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// QuestionKind sorts questions.
type QuestionKind string

// The kinds of question.
const (
	QuestionApproval QuestionKind = "approval"
	QuestionChoice   QuestionKind = "choice"
	QuestionMulti    QuestionKind = "multi"
	QuestionPlan     QuestionKind = "plan"
	QuestionTrust    QuestionKind = "trust"
	QuestionReview   QuestionKind = "review"
	QuestionOther    QuestionKind = "other"
)

// Takes is how an option is answered.
type Takes string

// The ways to answer an option. Only TakesText needs a text.
const (
	TakesChoice Takes = "choice"
	TakesText   Takes = "text"
	TakesChat   Takes = "chat"
	TakesTick   Takes = "tick"
)

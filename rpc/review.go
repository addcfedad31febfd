package rpc

import (
	"strconv"
	"strings"
	"time"
	"unicode"
)

// The requests about an agent's review.
const (
	MethodReviewGet     = "review/get"
	MethodReviewComment = "review/comment"
	MethodReviewEdit    = "review/edit"
	MethodReviewDelete  = "review/delete"
	MethodReviewSend    = "review/send"
	MethodReviewAccept  = "review/accept"
	MethodReviewDiscard = "review/discard"
)

// MethodReviewDidChange is a notification with ReviewChange, for a subscription that asks for reviews.
const MethodReviewDidChange = "review/didChange"

// Review is the comments on an agent's work that have not been sent to it yet.
type Review struct {
	// Agent is the agent's id.
	Agent string `json:"agent"`
	// Comments are in the order of their files and lines.
	Comments []Comment `json:"comments"`
}

// ReviewChange is a review's whole new state.
type ReviewChange struct {
	Seq    uint64 `json:"seq"`
	Review Review `json:"review"`
}

// Comment is a remark on some lines of a file.
type Comment struct {
	// ID counts from 1 for each agent, and is never used twice.
	ID int `json:"id"`
	// Path is from the work tree's root.
	Path string `json:"path"`
	// Line and EndLine count from 1, and say where the code is in the file as it is now.
	Line    int    `json:"line"`
	EndLine int    `json:"endLine"`
	Text    string `json:"text"`
	// Code is the lines as they were when the comment was made.
	Code string `json:"code"`
	// Outdated is true when the file no longer has Code. Line and EndLine then say where it was.
	Outdated bool `json:"outdated"`
	// Old is true for a comment on the old side of a diff. Its lines are that side's, and never move.
	Old       bool      `json:"old"`
	CreatedAt time.Time `json:"createdAt"`
}

// Place returns PATH:LINE or PATH:LINE-LINE.
func (c Comment) Place() string {
	place := PrintablePath(c.Path) + ":" + strconv.Itoa(c.Line)
	if c.EndLine > c.Line {
		place += "-" + strconv.Itoa(c.EndLine)
	}
	return place
}

// PrintablePath quotes a path that would not stay on one line, or is not UTF-8.
func PrintablePath(path string) string {
	if strings.ContainsFunc(path, func(r rune) bool { return unicode.IsControl(r) || r == unicode.ReplacementChar }) {
		return strconv.Quote(path)
	}
	return path
}

// CommentParams adds a comment to an agent's review.
type CommentParams struct {
	Agent string `json:"agent"`
	// Path is from the work tree's root, or absolute.
	Path string `json:"path"`
	Line int    `json:"line"`
	// EndLine defaults to Line.
	EndLine int    `json:"endLine,omitempty"`
	Text    string `json:"text"`
	// Code is those lines as the client shows them, which may be from a checkpoint or an unsaved
	// buffer. Without it they are read from the file.
	Code *string `json:"code,omitempty"`
	// Old says that the lines are on the old side of a diff. It needs Code.
	Old bool `json:"old,omitempty"`
}

// CommentEditParams gives a comment a new text.
type CommentEditParams struct {
	Agent   string `json:"agent"`
	Comment int    `json:"comment"`
	Text    string `json:"text"`
}

// CommentDeleteParams names a comment.
type CommentDeleteParams struct {
	Agent   string `json:"agent"`
	Comment int    `json:"comment"`
}

// ReviewSendParams queues a review as one message.
type ReviewSendParams struct {
	Agent string `json:"agent"`
	// Text goes before the comments.
	Text string `json:"text,omitempty"`
	// Through is as in ReviewAcceptParams.
	Through int `json:"through,omitempty"`
}

// ReviewAcceptParams moves an agent's reviewed mark.
type ReviewAcceptParams struct {
	Agent string `json:"agent"`
	// Through is that of the diff which was shown, so that a later turn stays to review. It defaults to the latest turn that has ended.
	Through int `json:"through,omitempty"`
}

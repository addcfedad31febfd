// Package review keeps comments on the lines that they were made on, and turns them into a message.
package review

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agentd/rpc"
	"agentd/store"
)

const (
	maxComments = 500
	// maxCodeBytes bounds the lines of one comment.
	maxCodeBytes = 64 << 10
	// maxBytes bounds a review's texts, paths and lines, so that it always fits in a message.
	maxBytes = rpc.MaxMessageBytes * 3 / 4
	// maxLine keeps sums of line numbers from overflowing.
	maxLine = 1 << 30
)

// Add appends a comment. Its path must be from root already.
func Add(review *store.Review, root string, params rpc.CommentParams, now time.Time) (id int, err error) {
	if len(review.Comments) >= maxComments {
		return 0, rpc.Errorf(rpc.CodeRefused, "reviewFull", "the review has the limit of %d comments; send or discard it first", maxComments)
	}
	c := store.Comment{Comment: rpc.Comment{
		ID: review.LastID + 1, Path: params.Path, Line: params.Line, EndLine: cmp.Or(params.EndLine, params.Line),
		Text: params.Text, Old: params.Old, CreatedAt: now,
	}}
	if c.Line < 1 || c.EndLine < c.Line || c.EndLine > maxLine {
		return 0, badLines("the lines %d to %d are no range; lines count from 1, and the smaller comes first", c.Line, c.EndLine)
	}
	if params.Code == nil {
		err = takeCode(&c, root)
	} else {
		err = keepCode(&c, root, *params.Code)
	}
	if err != nil {
		return 0, err
	}
	if len(c.Code) > maxCodeBytes {
		return 0, badLines("those lines are over the limit of 64 KiB; comment on fewer")
	}
	review.LastID, review.Comments = c.ID, append(review.Comments, c)
	return c.ID, check(review, c.Text)
}

// takeCode reads a comment's lines from its file.
func takeCode(c *store.Comment, root string) error {
	if c.Old {
		return badLines("a comment on the old side of a diff needs its code")
	}
	lines, err := readLines(root, c.Path)
	if err != nil {
		return err
	}
	if c.EndLine > len(lines) {
		return badLines("%q has no line %d; its last is %d", c.Path, c.EndLine, len(lines))
	}
	code := lines[c.Line-1 : c.EndLine]
	c.Code, c.Anchor = strings.Join(code, "\n"), anchorAt(lines, code, c.Line-1)
	return nil
}

// keepCode takes a client's word for the lines. The file on disk may have them elsewhere, or not at all.
func keepCode(c *store.Comment, root, shown string) error {
	code := strings.Split(normalized(shown), "\n")
	count := c.EndLine - c.Line + 1
	if len(code) == count+1 && code[count] == "" {
		code = code[:count]
	}
	c.Code = strings.Join(code, "\n")
	if c.Old {
		return nil
	}
	c.EndLine = c.Line + len(code) - 1
	lines, _ := readLines(root, c.Path)
	if at, found := locate(lines, *c); found {
		c.Anchor = anchorAt(lines, code, at)
	}
	return nil
}

// Edit gives a comment a new text.
func Edit(review *store.Review, id int, text string) error {
	i, err := indexOf(review, id)
	if err != nil {
		return err
	}
	review.Comments[i].Text = text
	return check(review, text)
}

// Delete drops a comment.
func Delete(review *store.Review, id int) error {
	i, err := indexOf(review, id)
	if err == nil {
		review.Comments = slices.Delete(review.Comments, i, i+1)
	}
	return err
}

// Show returns the comments with their lines where the files under root have them now.
func Show(review store.Review, root string) []rpc.Comment {
	stored := slices.Clone(review.Comments)
	slices.SortFunc(stored, func(a, b store.Comment) int { return cmp.Compare(a.Path, b.Path) })
	shown := make([]rpc.Comment, 0, len(stored))
	var lines []string
	for i, c := range stored {
		if i == 0 || c.Path != stored[i-1].Path {
			// The comments on a file that cannot be read are outdated.
			lines, _ = readLines(root, c.Path)
		}
		if !c.Old {
			at, found := locate(lines, c)
			if c.Outdated = !found; found {
				c.Line, c.EndLine = at+1, at+1+c.EndLine-c.Line
			}
		}
		shown = append(shown, c.Comment)
	}
	slices.SortFunc(shown, func(a, b rpc.Comment) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.ID, b.ID))
	})
	return shown
}

func indexOf(review *store.Review, id int) (int, error) {
	i := slices.IndexFunc(review.Comments, func(c store.Comment) bool { return c.ID == id })
	if i < 0 {
		return i, rpc.Errorf(rpc.CodeNotFound, "noComment", "the review has no comment %d; it may have been sent or deleted", id)
	}
	return i, nil
}

// check refuses a review that has just been given text.
func check(review *store.Review, text string) error {
	if strings.TrimSpace(text) == "" {
		return rpc.Errorf(rpc.CodeInvalidParams, "emptyComment", "the comment is empty")
	}
	size := 0
	for _, c := range review.Comments {
		size += len(c.Path) + len(c.Code) + len(c.Text)
	}
	if size > maxBytes {
		return rpc.Errorf(rpc.CodeRefused, "reviewFull", "the review would be over the limit of %d KiB; send or discard it first, or write less", maxBytes>>10)
	}
	return nil
}

func badLines(format string, args ...any) error {
	return rpc.Errorf(rpc.CodeInvalidParams, "badLines", format, args...)
}

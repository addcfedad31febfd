package aca

// Subject is what an approval's words say that it is about. It ties the approval to its tool
// call. The zero value is an approval of something else than an edit or a command.
type Subject struct {
	// Files are the paths that an edit's approval names, one on each line. An ellipsis stands
	// for a part that is not shown.
	Files string
	// Listing is the change as far as it is shown, in rows such as "12 + text".
	Listing string
	// Unsure marks words that are not the CLI's own, in which Files is the whole question.
	Unsure bool

	// Command is as much of a command as is shown. An ellipsis stands for a part that may not be.
	Command string
}

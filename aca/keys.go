package aca

import (
	"cmp"

	"agentd/internal/system/regular"
	"agentd/rpc"
)

// User is what tells a running CLI where its user's settings are.
type User struct {
	// Args are the arguments of its process, starting with the program's name.
	Args []string
	Cwd  string
	Env  rpc.Env
}

// InputFor returns the CLI's Input with the user's own keys. An error says why no message
// can be submitted with them; the Input is good for all else.
func (c *CLI) InputFor(user User) (Input, error) {
	input := c.Input
	var unsendable error
	if input.Rebind != nil {
		if err := Contain(func() { unsendable = input.Rebind(&input, user) }); err != nil {
			unsendable = err
		}
		input = Set{{Kind: c.Kind, Input: input}}.Contained()[0].Input
	}
	input.Submit, input.Erase = cmp.Or(input.Submit, Enter), cmp.Or(input.Erase, Backspace)
	return input, unsendable
}

// ReadSettings reads a file of settings. It takes only a regular file of a sane size, since
// the holder must not hang on a pipe.
func ReadSettings(path string) ([]byte, error) {
	const limit = 1 << 20
	return regular.Read(path, limit)
}

package proc

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

// parseProcArgs reads macOS's kern.procargs2: a count, the program's path, padding, the arguments,
// the environment, an empty string, and the loader's own variables. It is built on Linux too, for its test.
func parseProcArgs(data []byte) (args, env []string, err error) {
	if len(data) < 4 {
		return nil, nil, errors.New("the process has no arguments to read")
	}
	_, rest, _ := bytes.Cut(data[4:], []byte{0})
	words := splitAtNULs(bytes.TrimLeft(rest, "\x00"))
	count := min(int(binary.NativeEndian.Uint32(data)), len(words))
	args, env = words[:count:count], words[count:]
	// A program that sets its title, as Node.js can, fills the rest of its arguments' room with NULs.
	for len(env) > 0 && env[0] == "" {
		env = env[1:]
	}
	if end := slices.Index(env, ""); end >= 0 {
		env = env[:end]
	}
	return args, env, nil
}

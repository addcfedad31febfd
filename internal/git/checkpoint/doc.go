// Package checkpoint records the files of a work tree as git trees, and compares such trees.
//
// It works on an index of its own, and writes only objects and refs under refs/agentd/. So it
// never changes the real index, HEAD, a branch or the stash, and takes no lock that they need.
//
// A tree holds tracked and untracked files as git would commit them, after filters and the
// conversion of line ends. It never holds an ignored file that is not tracked. In the place of what
// it leaves out stands a marker (see skip.go), so that a file that outgrows the limit does not look deleted.
package checkpoint

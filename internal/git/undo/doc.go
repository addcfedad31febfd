// Package undo takes a turn's changes out of a work tree's files, and puts them back.
//
// It goes in three steps. A Plan merges each file three ways, writes only git objects, and refuses
// if any file conflicts. Its caller keeps the plan's trees under a ref and its Files in a journal.
// Apply then writes the files, and after a crash Recover settles what the journal names.
//
// A plan is about the bytes on disk, and not what git would commit, so it can be reversed exactly.
// The index, HEAD, the branches and the stash are never changed.
package undo

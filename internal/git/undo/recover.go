package undo

import (
	"context"
	"slices"
)

// Recovery is how an Apply that was cut short has been settled.
type Recovery struct {
	// Finished is true if no file was left to write. Otherwise those that were written have been put back.
	Finished bool
	// Edited names the files that stay as they are, because they have been changed since. It is empty if there are none.
	Edited string
}

// Recover settles an Apply of these files that may have got any way. It can itself be cut short and run again.
func (w WorkTree) Recover(ctx context.Context, files []File) (Recovery, error) {
	w.sweep(files)
	seen, err := w.surveyFiles(ctx, files)
	if err != nil {
		return Recovery{}, err
	}
	var written []File
	var edited []string
	for _, f := range files {
		switch now := seen[string(f.Path)].orNothing(); {
		case now.matches(f.After):
			written = append(written, f)
		case !now.matches(f.Before):
			edited = append(edited, string(f.Path))
		}
	}
	if len(written)+len(edited) == len(files) && (len(written) > 0 || len(files) == 0) {
		return Recovery{Finished: true, Edited: listed(edited)}, nil
	}
	blocked, err := w.rollBack(ctx, written, seen)
	return Recovery{Edited: listed(append(edited, blocked...))}, err
}

func (w WorkTree) surveyFiles(ctx context.Context, files []File) (map[string]spot, error) {
	var paths []string
	for _, f := range files {
		paths = append(paths, string(f.Path))
	}
	return survey(ctx, w.git(), w.root(), paths)
}

// rollBack puts back the files that are still as they were written. It returns the others.
func (w WorkTree) rollBack(ctx context.Context, written []File, seen map[string]spot) (left []string, err error) {
	goes := map[string]bool{}
	for _, f := range written {
		goes[string(f.Path)] = !f.Before.exists() && seen[string(f.Path)].orNothing().matches(f.After)
	}
	var reversed []File
	for _, f := range slices.Backward(written) {
		path := string(f.Path)
		if now := seen[path]; !now.orNothing().matches(f.After) || obstacleAt(w.root(), path, now, func(other string) bool { return goes[other] }) != "" {
			left = append(left, path)
		} else {
			reversed = append(reversed, File{f.Path, f.After, f.Before})
		}
	}
	_, err = w.write(ctx, reversed, seen)
	return left, err
}

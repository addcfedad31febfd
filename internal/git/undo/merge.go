package undo

import (
	"context"
	"strings"
)

// maxMergeBytes bounds a file that is merged, which is done in memory.
const maxMergeBytes = 64 << 20

// merge returns a file on the bench that has both a step's change and what has been done since.
func (b *bench) merge(ctx context.Context, s step, now spot) (path string, err error) {
	var texts [3]string
	mergeable := now.info.Size() <= maxMergeBytes
	for i, side := range [...]spot{now, s.from, s.to} {
		if !mergeable {
			break
		}
		if texts[i], err = b.read(ctx, side); err != nil {
			return "", err
		}
		mergeable = !strings.Contains(texts[i], "\x00")
	}
	switch {
	case !mergeable && s.unedited:
		return s.to.source, nil
	case !mergeable:
		return "", conflict("has been edited since, and is binary or too large to merge")
	}
	// Git may not have recorded the line ends that the file has. Unless the step is about them, they stay.
	onDisk, keepEnds := texts[0], sameEnds(texts[1], texts[2]) && !sameEnds(texts[0], texts[1]+texts[2])
	if keepEnds {
		for i := range texts {
			texts[i] = strings.ReplaceAll(texts[i], "\r\n", "\n")
		}
	}
	merged := texts[2]
	if !s.unedited {
		if merged, err = b.mergeTexts(ctx, texts); err != nil {
			return "", err
		}
	}
	if keepEnds {
		merged = withEndsOf(onDisk, merged)
	}
	return b.newFile(merged)
}

// mergeTexts takes ours, the base and theirs.
func (b *bench) mergeTexts(ctx context.Context, texts [3]string) (string, error) {
	args := []string{"merge-file", "--stdout", "--quiet"}
	for _, text := range texts {
		path, err := b.newFile(text)
		if err != nil {
			return "", err
		}
		args = append(args, path)
	}
	var merged strings.Builder
	code, err := b.git().Stream(ctx, &merged, args...)
	if code > 0 && code < 128 {
		return "", conflict("has been edited since, on or next to the same lines")
	}
	return merged.String(), err
}

// sameEnds reports whether all lines of both texts end in LF, or all in CRLF.
func sameEnds(a, b string) bool {
	crlf := strings.Count(a, "\r\n") + strings.Count(b, "\r\n")
	return crlf == 0 || crlf == strings.Count(a, "\n")+strings.Count(b, "\n")
}

// withEndsOf ends each line of text as that line ends in model, and a new one as most of model's do.
func withEndsOf(model, text string) string {
	ends, usual := map[string][]string{}, "\n"
	if 2*strings.Count(model, "\r\n") > strings.Count(model, "\n") {
		usual = "\r\n"
	}
	for line := range strings.Lines(model) {
		if bare, ended := strings.CutSuffix(line, "\n"); ended {
			bare = strings.TrimSuffix(bare, "\r")
			ends[bare] = append(ends[bare], line[len(bare):])
		}
	}
	var result strings.Builder
	for line := range strings.Lines(text) {
		bare, ended := strings.CutSuffix(line, "\n")
		result.WriteString(bare)
		if known := ends[bare]; ended && len(known) > 0 {
			result.WriteString(known[0])
			ends[bare] = known[1:]
		} else if ended {
			result.WriteString(usual)
		}
	}
	return result.String()
}

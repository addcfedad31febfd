package checkpoint

import (
	"fmt"
	"hash/fnv"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// The limits on untracked files. Tracked ones are always recorded.
const (
	MaxFileBytes   = 10 << 20
	MaxFolderBytes = 200 << 20
	MaxFolderFiles = 10_000
)

// A marker is a submodule's entry, the one sort whose id need not name an object. Its id is
// markerPrefix and a hash of what was left out. That of a folder's files is an entry in the folder.
const (
	markerPrefix = "a6e27d005c1bbed000000000"
	folderMarker = ".agentd-skipped"
)

func markerID(facts ...any) string {
	hash := fnv.New64a()
	_, _ = fmt.Fprintln(hash, facts...)
	return fmt.Sprintf("%s%016x", markerPrefix, hash.Sum64())
}

// folder is the untracked files in one folder, and the folders that hold more.
type folder struct {
	files   []string
	folders map[string]*folder
}

func (f *folder) add(file string) {
	for name := range strings.SplitSeq(path.Dir(file), "/") {
		if name == "." {
			break
		}
		if f.folders[name] == nil {
			f.folders[name] = &folder{folders: map[string]*folder{}}
		}
		f = f.folders[name]
	}
	f.files = append(f.files, file)
}

// selectFiles applies the limits to git's list of untracked paths. It returns those to record, and the markers for the rest.
func selectFiles(root string, others []string) (recorded map[string]bool, markers map[string]string) {
	recorded, markers = map[string]bool{}, map[string]string{}
	top := &folder{folders: map[string]*folder{}}
	for _, other := range others {
		if strings.HasSuffix(other, "/") {
			// This is a repository of its own.
			markers[other+folderMarker] = markerID()
		} else {
			top.add(other)
		}
	}
	files, _ := top.within(root, ".", markers)
	for _, file := range files {
		recorded[file] = true
	}
	return recorded, markers
}

// within returns the files at and below a folder that are within the limits, and their size. The
// deepest folders go first, so that one full of dependencies does not take the project's new files with it.
func (f *folder) within(root, at string, markers map[string]string) (files []string, size int64) {
	for name, inner := range f.folders {
		innerFiles, innerSize := inner.within(root, path.Join(at, name), markers)
		files, size = append(files, innerFiles...), size+innerSize
	}
	count := len(files) + len(f.files)
	if count > MaxFolderFiles {
		markers[path.Join(at, folderMarker)] = markerID(count)
		return nil, 0
	}
	for _, file := range f.files {
		full := filepath.Join(root, file)
		switch info, err := os.Lstat(full); {
		case err != nil:
		case info.Mode().IsRegular() && (info.Size() > MaxFileBytes || unix.Access(full, unix.R_OK) != nil):
			markers[file] = markerID(info.Size(), info.ModTime().UnixNano())
		default:
			files, size = append(files, file), size+info.Size()
		}
	}
	if size > MaxFolderBytes {
		markers[path.Join(at, folderMarker)] = markerID(count, size)
		return nil, 0
	}
	return files, size
}

// skippedFolder returns the folder that a marker's path stands for, with a slash at its end, or "" for the root.
func skippedFolder(marker string) (folder string, ok bool) {
	folder, name := path.Split(marker)
	return folder, name == folderMarker
}

// setSkippedApart takes out of a list what cannot be known for the limits. Where a folder's files
// are left out on one side only, they look added or deleted, and may not be.
func setSkippedApart(all []Change) (known, skipped []Change) {
	var nowSkipped, formerlySkipped []string
	for _, change := range all {
		if !change.Old.Skipped() && !change.New.Skipped() {
			known = append(known, change)
			continue
		}
		if folder, ok := skippedFolder(change.Path); ok {
			if change.Path = folder; folder == "" {
				change.Path = "./"
			}
			if !change.Old.Skipped() {
				nowSkipped = append(nowSkipped, folder)
			} else if !change.New.Skipped() {
				formerlySkipped = append(formerlySkipped, folder)
			}
		}
		skipped = append(skipped, change)
	}
	return slices.DeleteFunc(known, func(change Change) bool {
		holds := func(folder string) bool { return strings.HasPrefix(change.Path, folder) }
		return !change.New.Exists() && slices.ContainsFunc(nowSkipped, holds) || !change.Old.Exists() && slices.ContainsFunc(formerlySkipped, holds)
	}), skipped
}

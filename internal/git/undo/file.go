package undo

import (
	"io/fs"
	"strconv"
	"strings"

	"agentd/rpc"
)

// File is what an undo or a redo does at one path.
type File struct {
	Path   Path    `json:"path"`
	Before Version `json:"before,omitzero"`
	After  Version `json:"after,omitzero"`
}

// Path is from the work tree's root. It keeps bytes that are not UTF-8 in JSON too.
type Path string

func (p Path) MarshalText() ([]byte, error) { return []byte(strconv.Quote(string(p))), nil }

func (p *Path) UnmarshalText(quoted []byte) error {
	path, err := strconv.Unquote(string(quoted))
	*p = Path(path)
	return err
}

// Version is a file or a symbolic link. The zero value is neither.
type Version struct {
	// ID names a blob with its very bytes, which no filter has seen.
	ID string `json:"id"`
	// Mode is fs.ModeSymlink, or a file's permissions.
	Mode fs.FileMode `json:"mode"`
}

func (v Version) exists() bool { return v.ID != "" }

func (v Version) isLink() bool { return v.Mode == fs.ModeSymlink }

func (v Version) isFile() bool { return v.exists() && !v.isLink() }

func (v Version) executable() bool { return v.Mode&0o100 != 0 }

func (v Version) sameContents(other Version) bool {
	return v.ID == other.ID && v.isLink() == other.isLink()
}

// matches leaves out the permissions that git does not know, which some file systems do not keep.
func (v Version) matches(other Version) bool {
	return v.sameContents(other) && v.executable() == other.executable()
}

func (v Version) gitMode() string {
	switch {
	case v.isLink():
		return "120000"
	case v.executable():
		return "100755"
	}
	return "100644"
}

// listed names the first few paths, and counts the rest.
func listed(paths []string) string { return firstFew(paths, ", ", rpc.PrintablePath) }

func firstFew(items []string, separator string, show func(string) string) string {
	const few = 10
	var shown []string
	for _, item := range items[:min(len(items), few)] {
		shown = append(shown, show(item))
	}
	if len(items) > few {
		shown = append(shown, "and "+strconv.Itoa(len(items)-few)+" more")
	}
	return strings.Join(shown, separator)
}

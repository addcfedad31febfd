package gitplace

import (
	"encoding/hex"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"agentd/internal/system/regular"
)

// reftableHead is all that the file HEAD says in a repository that keeps its refs in tables.
// Git's Documentation/technical/reftable has their format.
const reftableHead = symbolic + "refs/heads/.invalid"

// The types of a ref's record.
const (
	recordDeleted = iota
	recordID
	recordPeeled
	recordSymbolic
)

// headInTables returns HEAD as its file would have it, from the newest table that has it.
func headInTables(folder string) string {
	for _, name := range slices.Backward(strings.Fields(readFile(filepath.Join(folder, "tables.list")))) {
		if head := headInTable(filepath.Join(folder, filepath.Base(name))); head != "" {
			return head
		}
	}
	return ""
}

// headInTable reads only the first records: they are sorted, and HEAD comes before all of refs/.
func headInTable(path string) string {
	file, _, err := regular.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	data, _ := io.ReadAll(io.LimitReader(file, 4096))

	const header, blockHeader = 24, 4
	table, idSize := cursor(data), 20
	if strings.HasPrefix(table.take(header), "REFT\x02") && table.take(4) == "s256" {
		idSize = 32
	}
	if !strings.HasPrefix(table.take(blockHeader), "r") {
		return ""
	}
	for name := ""; name < "HEAD" && len(table) > 0; {
		shared, rest := table.number(), table.number()
		name = name[:min(shared, len(name))] + table.take(rest>>3)
		table.number() // the update that wrote it
		value := ""
		switch rest & 7 {
		case recordDeleted:
		case recordID:
			value = hex.EncodeToString([]byte(table.take(idSize)))
		case recordPeeled:
			table.take(2 * idSize)
		case recordSymbolic:
			value = symbolic + table.take(table.number())
		}
		// A whole table ends with a footer.
		if name == "HEAD" && len(table) > 0 {
			return value
		}
	}
	return ""
}

// cursor is the unread part of a table. Past its end it yields nothing.
type cursor string

func (c *cursor) take(n int) string {
	n = min(n, len(*c))
	taken := (*c)[:n]
	*c = (*c)[n:]
	return string(taken)
}

// number reads git's variable-length integer, of five bytes at most.
func (c *cursor) number() int {
	value := int64(-1)
	for i := 0; i < 5 && len(*c) > 0; i++ {
		b := c.take(1)[0]
		if value = (value+1)<<7 | int64(b&0x7f); b < 0x80 {
			break
		}
	}
	return int(min(max(value, 0), 1<<30))
}

// Package jsonedit changes one member of a JSON object and keeps every other byte, so
// that a person's settings file keeps its order and layout. The object must be valid.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"slices"
)

// member is where one lies: from the end of the member before it (or the brace) to its own end.
type member struct {
	key               string
	start, value, end int
}

func members(object []byte) (all []member, end int) {
	decoder := json.NewDecoder(bytes.NewReader(object))
	_, _ = decoder.Token()
	for end = int(decoder.InputOffset()); decoder.More(); {
		token, _ := decoder.Token()
		key, _ := token.(string)
		var value json.RawMessage
		if decoder.Decode(&value) != nil {
			break
		}
		start := end
		end = int(decoder.InputOffset())
		all = append(all, member{key: key, start: start, value: end - len(value), end: end})
	}
	return all, end
}

// find returns the last member with that key, which is the one that counts.
func find(all []member, key string) int {
	for i, m := range slices.Backward(all) {
		if m.key == key {
			return i
		}
	}
	return -1
}

// Get returns a member's value, or an empty object if there is no such member.
func Get(object []byte, key string) []byte {
	all, _ := members(object)
	if i := find(all, key); i >= 0 {
		return object[all[i].value:all[i].end]
	}
	return []byte("{}")
}

// Set replaces a member's value, or adds a member at the end, indented like the first.
func Set(object []byte, key string, value []byte) []byte {
	all, end := members(object)
	if i := find(all, key); i >= 0 {
		return slices.Concat(object[:all[i].value], value, object[all[i].end:])
	}
	var gap []byte
	if len(all) > 0 {
		indent, _, _ := bytes.Cut(object[all[0].start:], []byte(`"`))
		gap = append([]byte(","), indent...)
	}
	return slices.Concat(object[:end], gap, String(key), []byte(": "), value, object[end:])
}

// Delete removes a member, if it is there.
func Delete(object []byte, key string) []byte {
	all, _ := members(object)
	i := find(all, key)
	if i < 0 {
		return object
	}
	rest := object[all[i].end:]
	if i == 0 && len(all) > 1 {
		_, rest, _ = bytes.Cut(rest, []byte(","))
	}
	return slices.Concat(object[:all[i].start], rest)
}

// String returns text as JSON, with & < and > left readable.
func String(text string) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text)
	return bytes.TrimSpace(out.Bytes())
}

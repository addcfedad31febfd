// Command wiregen writes the editors' types of the protocol from the declarations in rpc.
// Run it from the repository's root, with make generate.
package main

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"time"

	"agentd/rpc"
)

const notice = "Generated from the Go package rpc by `make generate`. Do not edit. docs/protocol.md says what the fields mean."

func main() {
	for path, text := range files() {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(1)
		}
	}
}

func files() map[string]string {
	return map[string]string{"editors/vscode/src/wire.ts": typeScript(), "editors/neovim/lua/agentd/wire.lua": lua()}
}

// language has a language's words for the types of JSON.
type language struct {
	integer, prefix, empty, unknown string
	// dictionary is a format for the type of its values.
	dictionary string
}

func (l language) name(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.String, t == reflect.TypeFor[time.Time]():
		// Words such as a status are plain strings, since later releases add to them.
		return "string"
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.Float64:
		return "number"
	case kind == reflect.Pointer:
		return l.name(t.Elem())
	case kind == reflect.Slice:
		return l.name(t.Elem()) + "[]"
	case kind == reflect.Map:
		return fmt.Sprintf(l.dictionary, l.name(t.Elem()))
	case kind == reflect.Interface:
		return l.unknown
	case kind != reflect.Struct:
		return l.integer
	case t.Name() == "":
		return l.empty
	}
	return l.prefix + t.Name()
}

type field struct {
	// name ends in "?" if the field may be absent.
	name string
	of   reflect.Type
}

func fieldsOf(t reflect.Type) (fields []field) {
	for _, f := range reflect.VisibleFields(t) {
		name, options, _ := strings.Cut(f.Tag.Get("json"), ",")
		if strings.HasPrefix(options, "omit") {
			name += "?"
		}
		if !f.Anonymous && name != "-" {
			fields = append(fields, field{name, f.Type})
		}
	}
	return fields
}

// structs returns all the named structs that the methods use, by name.
func structs() []reflect.Type {
	found := map[reflect.Type]bool{}
	var visit func(reflect.Type)
	visit = func(t reflect.Type) {
		switch {
		case t == nil || found[t] || t == reflect.TypeFor[time.Time]():
		case t.Kind() == reflect.Pointer, t.Kind() == reflect.Slice, t.Kind() == reflect.Map:
			visit(t.Elem())
		case t.Kind() == reflect.Struct && t.Name() != "":
			found[t] = true
			for _, f := range fieldsOf(t) {
				visit(f.of)
			}
		}
	}
	for _, method := range slices.Concat(rpc.Requests(), rpc.Notifications()) {
		visit(method.Params)
		visit(method.Result)
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b reflect.Type) int { return strings.Compare(a.Name(), b.Name()) })
}

func typeScript() string {
	ts := language{integer: "number", empty: "Record<string, never>", unknown: "unknown", dictionary: "Record<string, %s>"}
	var out strings.Builder
	fmt.Fprintf(&out, "// %s\n\nexport const protocolVersion = %d;\n", notice, rpc.ProtocolVersion)
	for _, t := range structs() {
		fmt.Fprintf(&out, "\nexport interface %s {\n", t.Name())
		for _, f := range fieldsOf(t) {
			fmt.Fprintf(&out, "  %s: %s;\n", f.name, ts.name(f.of))
		}
		out.WriteString("}\n")
	}
	key := func(m rpc.Method) string {
		if strings.Contains(m.Name, "/") {
			return `"` + m.Name + `"`
		}
		return m.Name
	}
	out.WriteString("\n/** Each request's params and result. */\nexport interface Requests {\n")
	for _, m := range rpc.Requests() {
		fmt.Fprintf(&out, "  %s: [%s, %s];\n", key(m), ts.name(m.Params), ts.name(m.Result))
	}
	out.WriteString("}\n\n/** Each notification's params. */\nexport interface Notifications {\n")
	for _, m := range rpc.Notifications() {
		fmt.Fprintf(&out, "  %s: %s;\n", key(m), ts.name(m.Params))
	}
	return out.String() + "}\n"
}

func lua() string {
	cats := language{integer: "integer", prefix: "agentd.", empty: "table", unknown: "any", dictionary: "table<string, %s>"}
	var out strings.Builder
	fmt.Fprintf(&out, "---@meta\n-- %s\n", notice)
	for _, t := range structs() {
		fmt.Fprintf(&out, "\n---@class %s\n", cats.name(t))
		for _, f := range fieldsOf(t) {
			fmt.Fprintf(&out, "---@field %s %s\n", f.name, cats.name(f.of))
		}
	}
	return out.String()
}

package tomlfile

import (
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Shorthand is a type that a file may also give as one string.
type Shorthand interface{ FromString(string) }

// List is a list of strings that may be written as its only item.
type List []string

func (l *List) FromString(item string) { *l = List{item} }

// bind stores a decoded value in target. The TOML library could, but its errors speak
// of Go types, and it stops at the first.
func (f *File) bind(key Key, value any, target reflect.Value) {
	kind := target.Kind()
	switch value := value.(type) {
	case string:
		if short, ok := target.Addr().Interface().(Shorthand); ok {
			short.FromString(value)
			return
		}
		if kind == reflect.String {
			target.SetString(value)
			return
		}
	case bool:
		if kind == reflect.Bool {
			target.SetBool(value)
			return
		}
	case int64:
		if target.CanInt() || target.CanFloat() {
			target.Set(reflect.ValueOf(value).Convert(target.Type()))
			return
		}
	case float64:
		if target.CanFloat() {
			target.SetFloat(value)
			return
		}
	case []any:
		if kind == reflect.Slice {
			target.Set(reflect.MakeSlice(target.Type(), len(value), len(value)))
			for i, element := range value {
				f.bind(key.With(strconv.Itoa(i)), element, target.Index(i))
			}
			return
		}
	case map[string]any:
		if kind == reflect.Struct {
			f.bindStruct(key, value, target)
			return
		}
		if kind == reflect.Map {
			f.bindMap(key, value, target)
			return
		}
	}
	f.Reject(key, "%s must be %s", describeKey(key), describeType(target.Type()))
}

func (f *File) bindMap(key Key, table map[string]any, target reflect.Value) {
	target.Set(reflect.MakeMap(target.Type()))
	for name, value := range table {
		element := reflect.New(target.Type().Elem()).Elem()
		f.bind(key.With(name), value, element)
		target.SetMapIndex(reflect.ValueOf(name), element)
	}
}

func (f *File) bindStruct(key Key, table map[string]any, target reflect.Value) {
	var names []string
	var fields []reflect.Value
	for field, value := range target.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("toml"), ","); name != "" && name != "-" {
			names, fields = append(names, name), append(fields, value)
		}
	}
	seen := make([]bool, len(names))
	for name, value := range table {
		switch i := slices.Index(names, strings.ToLower(name)); {
		case i < 0:
			f.Reject(key.With(name), "unknown key %q; the keys here are %s", name, strings.Join(names, ", "))
		case seen[i]:
			f.Reject(key.With(name), "%s is given twice", names[i])
		default:
			seen[i] = true
			f.bind(key.With(name), value, fields[i])
		}
	}
}

func describeKey(key Key) string {
	last := key[len(key)-1]
	if _, err := strconv.Atoi(last); err == nil && len(key) > 1 {
		return "each item of " + key[len(key)-2]
	}
	return last
}

func describeType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string in quotes"
	case reflect.Bool:
		return "true or false"
	case reflect.Float32, reflect.Float64:
		return "a number"
	case reflect.Struct, reflect.Map:
		return "a table"
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Struct {
			return "a list of tables, each under a name in [[double brackets]]"
		}
		return `a list, such as ["a", "b"]`
	default:
		return "a whole number"
	}
}

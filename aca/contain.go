package aca

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"sync"
)

// ErrPanic is what a panic in a CLI's own code becomes.
var ErrPanic = errors.New("the code for this CLI panicked")

// Contain runs a CLI's own code, and returns ErrPanic if that panics. The panic's value may
// quote a screen or a transcript, so only its type is told.
func Contain(run func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w (%T)", ErrPanic, cause)
		}
	}()
	run()
	return nil
}

// Contained returns copies of the CLIs whose functions never panic. One that would have gives
// ErrPanic if it returns an error, and otherwise the zero value, which everywhere means "not known".
// The functions are found by reflection, so that none that is added to CLI can be forgotten.
func (s Set) Contained() Set {
	contained := make(Set, len(s))
	for i, cli := range s {
		contained[i] = containedValue(reflect.ValueOf(cli), cli.Kind).Interface().(*CLI)
	}
	return contained
}

// containedValue follows this package's structs down to their functions.
func containedValue(v reflect.Value, name string) reflect.Value {
	isOurs := func(t reflect.Type) bool {
		return t.Kind() == reflect.Struct && t.PkgPath() == reflect.TypeFor[CLI]().PkgPath()
	}
	switch {
	case v.Kind() == reflect.Func && !v.IsNil():
		return containedFunc(v, name)
	case v.Kind() == reflect.Pointer && !v.IsNil() && isOurs(v.Type().Elem()):
		return containedValue(v.Elem(), name).Addr()
	case isOurs(v.Type()):
		copied := reflect.New(v.Type()).Elem()
		copied.Set(v)
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() {
				copied.Field(i).Set(containedValue(v.Field(i), name+"."+field.Name))
			}
		}
		return copied
	}
	return v
}

func containedFunc(f reflect.Value, name string) reflect.Value {
	// The same panic may come at every frame or line.
	var logged sync.Once
	contain := func(run func()) error {
		err := Contain(run)
		if err != nil {
			logged.Do(func() { slog.Error("a CLI's code panicked", "function", name, "error", err) })
		}
		return err
	}
	if read, ok := f.Interface().(Reader); ok {
		// This one is called for every line of every transcript, and a call by reflection is slow.
		return reflect.ValueOf(Reader(func(line []byte, session *Session) (err error) {
			panicked := contain(func() { err = read(line, session) })
			return cmp.Or(panicked, err)
		}))
	}
	return reflect.MakeFunc(f.Type(), func(args []reflect.Value) (results []reflect.Value) {
		if err := contain(func() { results = f.Call(args) }); err != nil {
			return failedResults(f.Type(), err)
		}
		for i, result := range results {
			if result.Kind() == reflect.Func {
				results[i] = containedValue(result, name)
			}
		}
		return results
	})
}

func failedResults(function reflect.Type, err error) []reflect.Value {
	results := make([]reflect.Value, function.NumOut())
	for i := range results {
		switch t := function.Out(i); {
		case t == reflect.TypeFor[error]():
			results[i] = reflect.ValueOf(&err).Elem()
		case t == reflect.TypeFor[Reading]():
			var unknown Reading
			unknown.Why = err.Error()
			results[i] = reflect.ValueOf(unknown)
		case t.Kind() == reflect.Func:
			results[i] = reflect.MakeFunc(t, func([]reflect.Value) []reflect.Value { return failedResults(t, err) })
		default:
			results[i] = reflect.Zero(t)
		}
	}
	return results
}

package aca

import (
	"errors"
	"reflect"
	"strings"
	"testing"
)

// eachFunc visits the function fields of a struct.
func eachFunc(of any, visit func(name string, f reflect.Value)) {
	v := reflect.ValueOf(of).Elem()
	for i := range v.NumField() {
		if v.Field(i).Kind() == reflect.Func {
			visit(v.Type().Field(i).Name, v.Field(i))
		}
	}
}

func TestNoFunctionOfAContainedCLIPanics(t *testing.T) {
	broken := &CLI{Kind: "broken", Transcripts: &Transcripts{}}
	for _, part := range []any{broken, &broken.Input, broken.Transcripts} {
		eachFunc(part, func(_ string, f reflect.Value) {
			f.Set(reflect.MakeFunc(f.Type(), func([]reflect.Value) []reflect.Value { panic("secret") }))
		})
	}
	cli := Set{broken}.Contained()[0]
	for _, part := range []any{cli, &cli.Input, cli.Transcripts} {
		eachFunc(part, func(name string, f reflect.Value) {
			var args []reflect.Value
			for i := range f.Type().NumIn() {
				args = append(args, reflect.Zero(f.Type().In(i)))
			}
			for _, result := range f.Call(args) {
				if result.Type() != reflect.TypeFor[error]() {
					continue
				}
				if err, _ := result.Interface().(error); !errors.Is(err, ErrPanic) || strings.Contains(err.Error(), "secret") {
					t.Errorf("%s gave the error %v", name, err)
				}
			}
		})
	}
	if why := cli.Read(nil).Why; !strings.Contains(why, "panicked") {
		t.Errorf("Read gave the reason %q", why)
	}
	if err := cli.Transcripts.NewReader("")(nil, nil); !errors.Is(err, ErrPanic) {
		t.Errorf("the reader that could not be made gave %v", err)
	}
}

func TestAContainedCLIKeepsItsResultsAndItsGaps(t *testing.T) {
	cli := Set{{Kind: "k", Transcripts: &Transcripts{
		Identify:  func(path string) (string, bool) { return path + "!", true },
		NewReader: func(string) Reader { return func([]byte, *Session) error { panic("in a line") } },
	}}}.Contained()[0]
	if id, ok := cli.Transcripts.Identify("a"); id != "a!" || !ok || cli.Kind != "k" || cli.Launch != nil {
		t.Errorf("got %q, %v from %+v", id, ok, cli)
	}
	if err := cli.Transcripts.NewReader("")(nil, nil); !errors.Is(err, ErrPanic) {
		t.Errorf("the reader gave %v", err)
	}
}

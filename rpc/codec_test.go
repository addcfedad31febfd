package rpc

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"
	"time"
)

// fill gives every field below v a value that is not zero.
func fill(v reflect.Value) {
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(time.Date(2026, 3, 4, 5, 6, 7, 8000, time.UTC)))
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			fill(field)
		}
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	case kind == reflect.String:
		v.SetString("<é>\n")
	case kind == reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(7).Convert(v.Type()))
	}
}

func TestAListIsDecodedAsAnyOtherResultIs(t *testing.T) {
	var full AgentList
	fill(reflect.ValueOf(&full).Elem())
	encoded, err := encode(full)
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{
		string(encoded), `null`, `{"agents":null}`, `{"agents":[]}`,
		`{"agents":[{"name":"a","name":"b","NewField":[1],"KIND":"pi","title":"` + "\xff" + `\ud800","question":null}]}`,
		`{"agents":[{"pid":"7"}]}`, `{"agents":[{"pid":tru}]}`,
	} {
		var got, want AgentList
		err, wantErr := decode([]byte(text), &got), json.Unmarshal([]byte(text), &want)
		if (err == nil) != (wantErr == nil) || err == nil && !reflect.DeepEqual(got, want) {
			t.Errorf("%s\ngave %+v, %v\nwant %+v, %v", text, got, err, want, wantErr)
		}
	}
}

func TestAFileIsEncodedAsAnyOtherResultIs(t *testing.T) {
	for _, data := range []string{"", "\"é\\<😀\u2028\r\n\x01\x7f", "\xff", "\x00"} {
		content := ContentOf(data)
		got, err := encode(content)
		if want, _ := encode(&content); err != nil || !bytes.Equal(got, want) {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}

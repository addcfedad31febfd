package rpc

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// Env is an environment. On the wire it is an object, or an array of "NAME=value".
type Env map[string]string

// EnvFrom makes an Env of "NAME=value" pairs, as os.Environ gives them.
func EnvFrom(pairs []string) Env {
	env := make(Env, len(pairs))
	for _, pair := range pairs {
		if name, value, ok := strings.Cut(pair, "="); ok && name != "" {
			env[name] = value
		}
	}
	return env
}

// Pairs returns the sorted "NAME=value" pairs.
func (e Env) Pairs() []string {
	pairs := make([]string, 0, len(e))
	for name, value := range e {
		pairs = append(pairs, name+"="+value)
	}
	slices.Sort(pairs)
	return pairs
}

// UnmarshalJSON accepts both wire forms.
func (e *Env) UnmarshalJSON(data []byte) error {
	var object map[string]string
	if json.Unmarshal(data, &object) == nil {
		*e = object
		return nil
	}
	var pairs []string
	if json.Unmarshal(data, &pairs) != nil {
		return errors.New(`env must be an object of strings or an array of "NAME=value"`)
	}
	*e = EnvFrom(pairs)
	return nil
}

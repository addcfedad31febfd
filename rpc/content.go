package rpc

import (
	"encoding/base64"
	"strings"
	"unicode/utf8"
)

// ContentOf puts any bytes into a form that JSON carries unchanged.
func ContentOf(data string) Content {
	content := Content{Size: len(data), Binary: strings.Contains(data, "\x00")}
	if content.Binary || !utf8.ValidString(data) {
		content.Base64 = base64.StdEncoding.EncodeToString([]byte(data))
	} else {
		content.Text = data
	}
	return content
}

// Bytes returns what ContentOf was given.
func (c Content) Bytes() ([]byte, error) {
	if c.Base64 == "" {
		return []byte(c.Text), nil
	}
	return base64.StdEncoding.DecodeString(c.Base64)
}

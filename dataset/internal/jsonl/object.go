package jsonl

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"

	"github.com/golearnelm/elm/dataset/internal/source"
	"github.com/golearnelm/elm/internal/data/cell"
)

// A member is a key of an object, and its value as it is written.
type member struct{ key, value []byte }

func (m member) isNested() bool { return m.value[0] == '{' || m.value[0] == '[' }

// objects splits each line into its members. Package json checks the syntax; its decoder
// would lose the order of the keys, or else allocate for every token.
type objects struct {
	lines   *source.Lines
	members []member
}

// next returns the members of the next line that is no blank or comment, valid until the next call.
func (o *objects) next() ([]member, error) {
	var line []byte
	for len(line) == 0 || IsComment(line) || source.IsFence(line) {
		raw, err := o.lines.Next()
		if err != nil {
			return nil, err
		}
		line = cell.Trim(raw)
	}
	if !json.Valid(line) {
		line = quoteNonFinite(line)
		if err := json.Unmarshal(line, new(json.RawMessage)); err != nil {
			return nil, o.syntaxError(err)
		}
	}
	if line[0] != '{' {
		return nil, fmt.Errorf("line %d: %s is not a JSON object", o.lines.Number, cell.Quote(line))
	}
	o.members = o.members[:0]
	for rest := skipSpace(line[1:]); len(rest) > 0 && rest[0] == '"'; {
		var key, value []byte
		key, rest = cutValue(rest)
		value, rest = cutValue(rest)
		o.members = append(o.members, member{unquote(key), value})
	}
	return o.members, nil
}

// IsComment reports whether a line, which has no padding, starts as a comment does.
func IsComment(line []byte) bool {
	return bytes.HasPrefix(line, []byte("#")) || bytes.HasPrefix(line, []byte("//"))
}

func (o *objects) syntaxError(err error) error {
	var hint string
	if o.lines.Unterminated {
		hint = "; the file may be truncated"
	}
	return fmt.Errorf("line %d is not one whole JSON object: %w%s", o.lines.Number, err, hint)
}

var stringOrNonFinite = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

// quoteNonFinite makes strings of the NaN and Infinity that Python's json module writes.
func quoteNonFinite(line []byte) []byte {
	return stringOrNonFinite.ReplaceAllFunc(line, func(token []byte) []byte {
		if token[0] == '"' {
			return token
		}
		return fmt.Appendf(nil, "%q", token)
	})
}

// cutValue splits valid JSON after its first value. The rest starts after the colon, comma or
// brace that follows.
func cutValue(text []byte) (value, rest []byte) {
	for i, depth := 0, 0; ; i++ {
		switch b := text[i]; {
		case b == '"':
			for i++; text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case b == '{' || b == '[':
			depth++
		case depth > 0 && (b == '}' || b == ']'):
			depth--
		case depth == 0 && (b == ':' || b == ',' || b == '}'):
			return cell.Trim(text[:i]), skipSpace(text[i+1:])
		}
	}
}

func skipSpace(text []byte) []byte {
	for len(text) > 0 && source.IsBlank(text[0]) {
		text = text[1:]
	}
	return text
}

// unquote returns the text of a valid JSON string.
func unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	var text string
	_ = json.Unmarshal(quoted, &text) // It is valid.
	return []byte(text)
}

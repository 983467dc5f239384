// Package advice builds errors and notes that name a setting or an option.
//
// The library calls these by their Go names, and the command by its flags. So a
// message keeps them as typed arguments, for each reader to put in its own words.
package advice

import (
	"fmt"
	"slices"
	"strings"
)

// A Setting is a field of an estimator, such as "MaxNeurons".
type Setting string

// An Option is an option of package dataset, such as "date-format".
type Option string

func (o Option) String() string { return "the " + string(o) + " option" }

// A Pair is two options that share their last word, as in "the target and the
// ignore option".
type Pair struct {
	First  Option
	Link   string // "and" or "or"
	Second Option
}

func (p Pair) String() string {
	link := strings.Replace(p.Link, "and", "and the", 1)
	return fmt.Sprintf("the %s %s %s option", string(p.First), link, string(p.Second))
}

// Words are a reader's names for settings and options. A nil function leaves
// the library's own.
type Words struct {
	Setting func(Setting) string
	Option  func(Option) string
}

// A Message is an error or a note.
type Message struct {
	format string
	args   []any
}

// Errorf is fmt.Errorf for arguments that may include a [Setting] or an
// [Option], which take the verb %v.
func Errorf(format string, args ...any) error { return &Message{format, args} }

// Notef is [Errorf] for a note.
func Notef(format string, args ...any) *Message { return &Message{format, args} }

// Error returns the message in the library's words.
func (m *Message) Error() string { return fmt.Errorf(m.format, m.args...).Error() }

// Unwrap returns the arguments that are errors.
func (m *Message) Unwrap() []error {
	var causes []error
	for _, arg := range m.args {
		if err, ok := arg.(error); ok {
			causes = append(causes, err)
		}
	}
	return causes
}

// Restate returns the text of an error, with each message in it, however it is
// wrapped, in the given words.
func (w Words) Restate(err error) string {
	text, causes := err.Error(), []error(nil)
	switch err := err.(type) { //nolint:errorlint // this walks the chain itself
	case *Message:
		text, causes = fmt.Errorf(err.format, w.rename(err.args)...).Error(), err.Unwrap()
	case interface{ Unwrap() []error }:
		causes = err.Unwrap()
	case interface{ Unwrap() error }:
		causes = []error{err.Unwrap()}
	}
	for _, cause := range causes {
		if cause != nil {
			text = strings.Replace(text, cause.Error(), w.Restate(cause), 1)
		}
	}
	return text
}

func (w Words) rename(args []any) []any {
	args = slices.Clone(args)
	for i, arg := range args {
		if s, ok := arg.(Setting); ok && w.Setting != nil {
			args[i] = w.Setting(s)
		}
		if o, ok := arg.(Option); ok && w.Option != nil {
			args[i] = w.Option(o)
		}
		if p, ok := arg.(Pair); ok && w.Option != nil {
			args[i] = w.Option(p.First) + " " + p.Link + " " + w.Option(p.Second)
		}
	}
	return args
}

package main

import (
	"context"
	"errors"
	"strings"

	"github.com/golearnelm/elm/internal/data/advice"
)

// optionFlag returns the flag for an option of package dataset.
func optionFlag(option string) string { return "--" + option }

// settingFlag returns the flag for a field of an estimator.
func settingFlag(field string) string {
	switch field {
	case "WithForgetting":
		return "--forget"
	case "dataset.AsNumeric":
		return "--numeric"
	case "dataset.AsText":
		return "--text"
	}
	if s, ok := settingFor(field); ok {
		return "--" + s.flag
	}
	return field
}

// explain returns an error as a message that is safe for a terminal.
func explain(err error) string {
	if errors.Is(err, context.Canceled) {
		return "interrupted"
	}
	words := advice.Words{
		Option:  func(o advice.Option) string { return optionFlag(string(o)) },
		Setting: func(s advice.Setting) string { return settingFlag(string(s)) },
	}
	message := strings.NewReplacer("golearnelm: ", "", "sparsemodel: ", "", "optim: ", "", "onnx: ", "").Replace(words.Restate(err))
	lines := strings.Split(message, "\n")
	return printable(strings.Join(lines, "; "))
}

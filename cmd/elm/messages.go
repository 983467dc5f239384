package main

import (
	"context"
	"errors"
	"regexp"
	"strings"
)

const quotedText = `"(?:[^"\\]|\\.)*"`

var (
	// optionPhrase finds "the decimal option", or "the categorical or ignore
	// option", in a message of package dataset.
	optionPhrase = func() *regexp.Regexp {
		name := "(target|task|ignore|numeric|categorical|missing|format|encoding|separator|decimal|date-format|header|skip|indexes)"
		return regexp.MustCompile(quotedText + `|\bthe ` + name + `(?:( and | or )(?:the )?` + name + `)? option\b`)
	}()
	// capitalWord finds what may be a field's name in a message of package golearnelm.
	capitalWord = regexp.MustCompile(quotedText + `|(?:^|[ (])[A-Z]\w*(?:$|[ ,;)])`)
)

// withFlags restates a library's message with flags in place of its options
// and fields. Quoted text comes from the user's file, and stays as it is.
func withFlags(message string) string {
	message = optionPhrase.ReplaceAllStringFunc(message, func(phrase string) string {
		switch m := optionPhrase.FindStringSubmatch(phrase); {
		case m[1] == "":
			return phrase
		case m[2] == "":
			return "--" + m[1]
		default:
			return "--" + m[1] + m[2] + "--" + m[3]
		}
	})
	return capitalWord.ReplaceAllStringFunc(message, func(match string) string {
		word := strings.Trim(match, " (,;)")
		for _, s := range settings {
			if s.field == word {
				return strings.Replace(match, word, "--"+s.flag, 1)
			}
		}
		return match
	})
}

// explain returns an error as a message that is safe for a terminal.
func explain(err error) string {
	if errors.Is(err, context.Canceled) {
		return "interrupted"
	}
	message := strings.NewReplacer("golearnelm: ", "", "sparsemodel: ", "", "optim: ", "").Replace(err.Error())
	lines := strings.Split(withFlags(message), "\n")
	return printable(strings.Join(lines, "; "))
}

package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A heading is the title of some flags in a command's help.
type heading string

const (
	everyday    heading = "Flags"
	predicting  heading = "What to predict"
	weighing    heading = "Weights, classes and splits"
	sizing      heading = "Size and memory"
	reading     heading = "Reading the data"
	randomLayer heading = "Methods with a random layer"
	solving     heading = "Their solvers"
	oneMethod   heading = "Settings of one method"
)

// headings are in the order of the help.
var headings = []heading{everyday, predicting, weighing, sizing, reading, randomLayer, solving, oneMethod}

const headingKey = "heading"

// add defines some flags under the heading. A flag that is defined otherwise is an
// everyday one.
func (h heading) add(flags *pflag.FlagSet, define func(*pflag.FlagSet)) {
	group := &pflag.FlagSet{}
	define(group)
	group.VisitAll(func(f *pflag.Flag) {
		f.Annotations = map[string][]string{headingKey: {string(h)}}
		flags.AddFlag(f)
	})
}

func (h heading) has(f *pflag.Flag) bool {
	given := f.Annotations[headingKey]
	return slices.Contains(given, string(h)) || h == everyday && len(given) == 0
}

// writeUsage lists a command's flags by heading, and under each in the order of their
// definition.
func writeUsage(cmd *cobra.Command) error {
	text := fmt.Sprintf("Usage:\n  %s\n", cmd.UseLine())
	for _, h := range headings {
		group := &pflag.FlagSet{}
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if h.has(f) {
				group.AddFlag(f)
			}
		})
		if group.HasFlags() {
			text += fmt.Sprintf("\n%s:\n%s", h, group.FlagUsages())
		}
	}
	_, err := fmt.Fprint(cmd.OutOrStderr(), text)
	return err
}

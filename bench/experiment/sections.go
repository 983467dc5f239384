package experiment

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Main runs a command on the process's arguments and standard output, and exits
// with a message if it fails.
func Main(run func(args []string, w io.Writer) error) {
	if err := run(os.Args[1:], os.Stdout); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintf(os.Stderr, "%s: %v\n", filepath.Base(os.Args[0]), err)
		os.Exit(1)
	}
}

// Parse parses the flags of a command that takes no other arguments.
func Parse(flags *flag.FlagSet, args []string) error {
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q", flags.Arg(0))
	}
	return nil
}

// A List is a flag whose value is words with commas between them.
type List []string

// String implements flag.Value.
func (l *List) String() string { return strings.Join(*l, ",") }

// Set implements flag.Value.
func (l *List) Set(value string) error {
	*l = strings.Split(value, ",")
	return nil
}

// A Section is a part of a report that can be run alone.
type Section struct {
	Name string
	Run  func() error
}

// Sections are the parts of a report.
type Sections []Section

// Names lists the sections in order.
func (s Sections) Names() List {
	names := make(List, len(s))
	for i, section := range s {
		names[i] = section.Name
	}
	return names
}

// Run runs the named sections. It runs none if a name is unknown.
func (s Sections) Run(names List) error {
	known := s.Names()
	for _, name := range names {
		if !slices.Contains(known, name) {
			return fmt.Errorf("no section is named %q; there are %s", name, &known)
		}
	}
	for _, name := range names {
		if err := s[slices.Index(known, name)].Run(); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

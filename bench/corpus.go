package main

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/golearnelm/elm/bench/experiment"
	"github.com/golearnelm/elm/dataset"
)

// A corpus is the data of a run.
type corpus struct {
	// sets are those of every table with a row for each set. Comparisons that
	// need one set take the first.
	sets []experiment.Set
	// tiny shows the overhead of tuning, and searched takes the paper's grid.
	// Only their training rows are used.
	tiny, searched experiment.Set
}

// load reads the named sets from a directory, or without one from testdata.
func (c *corpus) load(dir string, names []string) error {
	if dir == "" {
		if len(names) > 0 {
			return errors.New("-sets needs -data")
		}
		return c.loadBundled()
	}
	if len(names) == 0 {
		names = []string{"satimage", "usps", "magic", "codrna"}
	}
	references, err := experiment.References(dir, append([]string{"iris", "segment"}, names...))
	if err != nil {
		return err
	}
	all := make([]experiment.Set, len(references))
	for i, r := range references {
		if all[i], err = r.Load(dir); err != nil {
			return err
		}
	}
	c.tiny, c.searched, c.sets = all[0], all[1], all[2:]
	return nil
}

func (c *corpus) loadBundled() error {
	const dir = "testdata"
	satimage, err := experiment.Satimage.Load(dir)
	if err != nil {
		return fmt.Errorf("%w (run from the repository's root, or give -data)", err)
	}
	iris, err := dataset.Load(filepath.Join(dir, "iris.csv"))
	if err != nil {
		return err
	}
	c.sets = []experiment.Set{satimage}
	c.tiny = experiment.Set{Reference: experiment.Reference{Name: "iris"}, Train: iris}
	c.searched = c.tiny
	return nil
}

package sparsemodel

import (
	"fmt"
	"slices"

	"github.com/golearnelm/elm/internal/wire"
)

func (s *Spec) checkMonotone() error {
	if len(s.Monotone) == 0 {
		return nil
	}
	numbers := make(map[string]bool)
	for _, f := range s.Features {
		numbers[f.Name] = len(f.Categories) == 0 && len(f.Tables) == 1
	}
	if i := slices.IndexFunc(s.Monotone, func(name string) bool { return !numbers[name] }); i >= 0 {
		return fmt.Errorf("%q is monotone, but is not a numeric feature with one table", s.Monotone[i])
	}
	return nil
}

var monotoneSection = wire.Section[Spec]{
	Name:   "monotone",
	Needed: func(s *Spec) bool { return len(s.Monotone) > 0 },
	Layout: func(c *wire.Codec, s *Spec) { c.Strings(&s.Monotone) },
}

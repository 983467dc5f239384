package encode

import (
	"slices"

	"github.com/golearnelm/elm/internal/network/tabled"
	"github.com/golearnelm/elm/internal/wire"
)

// LeastFeatureBytes is the least that a feature takes in a file, with its part of the sections.
const LeastFeatureBytes = 16

// Layout visits what the core of a model or statistics file has of a feature.
func (f *Feature) Layout(c *wire.Codec) {
	c.String(&f.Name)
	c.Strings(&f.Categories)
	c.Floats(&f.Fill)
	c.Floats(&f.Offset)
	c.Floats(&f.Scale)
}

// Sections returns the sections that hold the rest of the features, in either kind of file.
func Sections[T any](features func(*T) []*Feature) []wire.Section[T] {
	section := func(name string, needed func(Feature) bool, layout func(*Feature, *wire.Codec)) wire.Section[T] {
		return wire.Section[T]{
			Name: name,
			Needed: func(v *T) bool {
				return slices.ContainsFunc(features(v), func(f *Feature) bool { return needed(*f) })
			},
			Layout: func(c *wire.Codec, v *T) {
				for _, f := range features(v) {
					layout(f, c)
				}
			},
		}
	}
	return []wire.Section[T]{
		section("tails", Feature.Awkward, (*Feature).layoutTails),
		section("tables", func(f Feature) bool { return len(f.Tables) > 0 }, (*Feature).layoutTables),
	}
}

func (f *Feature) layoutTails(c *wire.Codec) {
	for _, v := range []*float64{&f.TailCentre, &f.TailScale, &f.TailLow, &f.TailHigh} {
		c.Float(v)
	}
	c.Bool(&f.MarksMissing)
}

func (f *Feature) layoutTables(c *wire.Codec) {
	tabled.Layout(c, &f.Tables)
	c.Float(&f.Typical)
}

package wire

import (
	"fmt"
	"maps"
	"slices"
)

// A Section is a part of a T that a file may have, besides its core. Once it has been
// released, its name, kind and layout can never change.
type Section[T any] struct {
	Name string
	// Skippable tells that a reader that does not know the section may do without it, since
	// it changes no prediction. A file with any other unknown section is refused.
	Skippable bool
	// Needed reports whether the value has this part.
	Needed func(*T) bool
	// Layout visits the part. When reading, the core and the sections listed earlier are
	// already in the value.
	Layout func(*Codec, *T)
}

// sections are the encoded sections of a file, by name.
type sections struct{ required, skippable map[string]string }

func (s *sections) layout(c *Codec) {
	c.Map(&s.required)
	c.Map(&s.skippable)
}

func (s *sections) ofKind(skippable bool) map[string]string {
	if skippable {
		return s.skippable
	}
	return s.required
}

func (f Format[T]) encodeSections(v *T) *sections {
	all := &sections{map[string]string{}, map[string]string{}}
	for _, s := range f.Sections {
		if s.Needed(v) {
			all.ofKind(s.Skippable)[s.Name] = string(Encode(func(c *Codec) { s.Layout(c, v) }))
		}
	}
	return all
}

func (f Format[T]) decodeSections(found sections, v *T) error {
	for _, name := range slices.Sorted(maps.Keys(found.required)) {
		if !slices.ContainsFunc(f.Sections, func(s Section[T]) bool { return s.Name == name && !s.Skippable }) {
			return fmt.Errorf("the file has the unknown section %q, so it needs a newer release of this library", name)
		}
	}
	for _, s := range f.Sections {
		data, ok := found.ofKind(s.Skippable)[s.Name]
		if ok && (Decode([]byte(data), func(c *Codec) { s.Layout(c, v) }) != nil || !s.Needed(v)) {
			return fmt.Errorf("the file is corrupt: its section %q is malformed", s.Name)
		}
	}
	return nil
}

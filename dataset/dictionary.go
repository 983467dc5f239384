package dataset

// A dictionary counts distinct texts, until there are too many.
type dictionary struct {
	entries map[string]*entry
	bytes   int
	full    bool
}

type entry struct {
	ordinal int // in order of first appearance
	count   int
}

func (d *dictionary) size() int { return len(d.entries) }

func (d *dictionary) has(text []byte) bool { return d.entries[string(text)] != nil }

func (d *dictionary) count(text string) int {
	if e := d.entries[text]; e != nil {
		return e.count
	}
	return 0
}

// add counts text. Past limit texts the dictionary is full: it stays as it is,
// and its ordinals mean nothing.
func (d *dictionary) add(text []byte, times, limit int) (ordinal int, isNew bool) {
	if d.full {
		return 0, false
	}
	if e := d.entries[string(text)]; e != nil {
		e.count += times
		return e.ordinal, false
	}
	if d.bytes += len(text); d.size() == limit || d.bytes > limit*bytesPerCategory {
		d.full = true
		return 0, true
	}
	if d.entries == nil {
		d.entries = map[string]*entry{}
	}
	ordinal = d.size()
	d.entries[string(text)] = &entry{ordinal, times}
	return ordinal, true
}

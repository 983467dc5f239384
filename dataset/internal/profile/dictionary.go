package profile

// BytesPerText is the mean length allowed to the texts of a full Dictionary.
const BytesPerText = 256

// A Dictionary counts distinct texts, until there are too many.
type Dictionary struct {
	Entries map[string]*Entry
	bytes   int
	Full    bool
	// Later has the texts that came once it was full.
	Later Repeats
}

// An Entry is one text of a Dictionary.
type Entry struct {
	Ordinal int // in order of first appearance
	Count   int
}

// Size counts the texts.
func (d *Dictionary) Size() int { return len(d.Entries) }

// Bytes returns the length of all the texts.
func (d *Dictionary) Bytes() int { return d.bytes }

// Count returns how often a text came.
func (d *Dictionary) Count(text string) int {
	if e := d.Entries[text]; e != nil {
		return e.Count
	}
	return 0
}

// RepeatShare returns about the share of the cells whose text came before.
func (d *Dictionary) RepeatShare() float64 {
	cells := 0
	for _, e := range d.Entries {
		cells += e.Count
	}
	return max(float64(cells-d.Size())/float64(max(cells, 1)), d.Later.Share())
}

// add counts text. Past limit texts the Dictionary is full: it stays as it is,
// and its ordinals mean nothing.
func (d *Dictionary) add(text []byte, times, limit int) (ordinal int, isNew bool) {
	if d.Full {
		d.Later.add(text, times)
		return 0, false
	}
	if e := d.Entries[string(text)]; e != nil {
		e.Count += times
		return e.Ordinal, false
	}
	d.bytes += len(text)
	if d.Size() == limit || d.bytes > limit*BytesPerText {
		d.Full = true
		return 0, true
	}
	if d.Entries == nil {
		d.Entries = map[string]*Entry{}
	}
	ordinal = d.Size()
	d.Entries[string(text)] = &Entry{ordinal, times}
	return ordinal, true
}

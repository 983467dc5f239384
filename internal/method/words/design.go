package words

import "github.com/golearnelm/elm/internal/data/table"

// An entry is one input of a row.
type entry struct {
	slot  uint32
	value float32
}

// A design is the sample's rows as inputs of some terms. A token that came in one row has no
// slot: it only adds to the length of that row, and its weight follows from the row's dual.
type design struct {
	*fit
	terms []*term
	slots [][]int32 // of each term's inputs, or −1
	size  int       // the number of slots

	// The rows are in a random order, in which the passes take them.
	rows []row
}

// A row has all that a pass reads of one, side by side.
type row struct {
	entries      []entry
	shared, lone float32 // its squared length in the slots, and outside
	share        float32
	fold         int32
}

func (f *fit) newDesign(terms []*term) *design {
	d := &design{fit: f, terms: terms, rows: make([]row, len(f.order))}
	for _, t := range terms {
		slots := make([]int32, len(t.Keys))
		for k, rows := range t.Rows {
			slots[k] = -1
			if rows > 1 {
				slots[k] = int32(d.size)
				d.size++
			}
		}
		d.slots = append(d.slots, slots)
	}
	const parts, leastRows = 16, 2048
	_ = table.Chunks(len(d.rows), max(len(d.rows)/parts+1, leastRows), func(_, lo, hi int) error {
		d.fill(d.rows[lo:hi], d.order[lo:hi])
		return nil
	})
	return d
}

// fill makes some rows of the design from the listed ones of the sample.
func (d *design) fill(rows []row, list []int) {
	counts, all := make([]int, len(list)), 0
	for _, t := range d.terms {
		for place, i := range list {
			lo, hi := t.span(i)
			counts[place], all = counts[place]+hi-lo, all+hi-lo
		}
	}
	room := make([]entry, all)
	for place, i := range list {
		rows[place] = row{entries: room[:0:counts[place]], share: d.shares[i], fold: int32(d.Folds[i])}
		room = room[counts[place]:]
	}
	for n := range d.terms { // one at a time, so that its tables stay in the cache
		d.addEntries(rows, list, n)
	}
	for place := range rows {
		r := &rows[place]
		for _, e := range r.entries {
			r.shared += e.value * e.value
		}
	}
}

// addEntries appends the inputs of term n to some rows.
func (d *design) addEntries(rows []row, list []int, n int) {
	t, slots := d.terms[n], d.slots[n]
	var latest []int32 // the place of each word among the entries of the last row that had it
	if t.words {
		latest = make([]int32, len(slots))
	}
	for place, i := range list {
		r := &rows[place]
		inputs, factor := t.row(i)
		first := int32(len(r.entries))
		for _, k := range inputs {
			if k < 0 {
				continue
			}
			switch slot, value := slots[k], factor*t.sizes[k]; {
			case slot < 0:
				r.lone += value * value
			case !t.words:
				r.entries = append(r.entries, entry{uint32(slot), value})
			case first <= latest[k] && int(latest[k]) < len(r.entries) && r.entries[latest[k]].slot == uint32(slot): // the row has the word again
				r.entries[latest[k]].value += value
			default:
				latest[k] = int32(len(r.entries))
				r.entries = append(r.entries, entry{uint32(slot), value})
			}
		}
	}
}

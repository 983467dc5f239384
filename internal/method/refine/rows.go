package refine

import (
	"math/rand/v2"
	"slices"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/kernel/lookup"
)

// rows are data rows as look-ups in a member's table. Where the layout has timelines,
// each data row is there twice: as it is, and then undated.
type rows struct {
	layout  *layout
	outputs *targets

	lookups *lookup.Rows
	targets []float64 // the encoded targets of each row in turn
	weights []float64
}

// newRows returns an empty list, with room for so many data rows.
func (f *fit) newRows(n int) *rows {
	n *= f.layout.copies()
	return &rows{
		layout: f.layout, outputs: f.targets, lookups: lookup.NewRows(n, n*f.layout.encoder.MostEntries()),
		targets: make([]float64, 0, n*len(f.targets.list)), weights: make([]float64, 0, n),
	}
}

// copies returns the number of rows that a data row becomes.
func (l *layout) copies() int {
	if l.undated != nil {
		return 2
	}
	return 1
}

func (r *rows) reset() {
	r.lookups.Reset()
	r.targets, r.weights = r.targets[:0], r.weights[:0]
}

// add appends the wanted rows of a block.
func (r *rows) add(b Block, wanted func(i int) bool) (err error) {
	var entries, kept []lookup.Entry
	add := func(i int, rowOf []uint32, share float64) {
		kept = kept[:0]
		for _, e := range entries {
			if row := rowOf[e.Row]; row != 0 {
				kept = append(kept, lookup.Entry{Row: row, Weight: e.Weight})
			}
		}
		r.lookups.Append(kept)
		for k, y := range dense.Row(b.Targets, i) {
			r.targets = append(r.targets, r.outputs.list[k].encode(y))
		}
		r.weights = append(r.weights, share*b.Weights[i])
	}
	for i := range b.Weights {
		if !wanted(i) {
			continue
		}
		entries, err = r.layout.encoder.Append(entries[:0], dense.Row(b.Cells, i))
		if err != nil {
			return err
		}
		if r.layout.undated == nil {
			add(i, r.layout.rowOf, 1)
			continue
		}
		add(i, r.layout.rowOf, 1-undatedShare)
		add(i, r.layout.undated, undatedShare)
	}
	return nil
}

// list returns the rows that come from the wanted data rows.
func (r *rows) list(wanted func(i int) bool) []int32 {
	list, copies := make([]int32, 0, len(r.weights)), r.layout.copies()
	for i := range r.weights {
		if wanted(i / copies) {
			list = append(list, int32(i))
		}
	}
	return list
}

// target returns the encoded targets of row i.
func (r *rows) target(i int32) []float64 {
	outputs := len(r.outputs.list)
	return r.targets[int(i)*outputs:][:outputs]
}

// A deck deals some rows in random order, round after round. In a round each row
// comes as often as its weight says, to within one. So steps need no weights, and a
// heavy row does not make them erratic.
type deck struct {
	rows *rows
	// scale multiplies the gradient of a row from this deck.
	scale  float64
	random *rand.Rand
	// unequal lists the rows if their weights differ.
	unequal []int32
	round   []int32
	dealt   int
}

// newDeck returns the deck of the listed rows. It takes over the list.
func newDeck(r *rows, list []int32, random *rand.Rand) *deck {
	d := &deck{rows: r, scale: 1, random: random, round: list, dealt: len(list)}
	if slices.ContainsFunc(list, func(i int32) bool { return r.weights[i] != r.weights[list[0]] }) {
		d.shuffle()
		d.unequal = slices.Clone(list)
	}
	return d
}

// deal fills hand with the next rows. The deck must not be empty, unless hand is.
func (d *deck) deal(hand []int32) {
	for len(hand) > 0 {
		if d.dealt == len(d.round) {
			d.resample()
			d.shuffle()
			d.dealt = 0
		}
		n := copy(hand, d.round[d.dealt:])
		hand, d.dealt = hand[n:], d.dealt+n
	}
}

// resample draws a round by systematic sampling (Madow, "On the theory of systematic
// sampling, II").
func (d *deck) resample() {
	if d.unequal == nil {
		return
	}
	var total float64
	for _, i := range d.unequal {
		total += d.rows.weights[i]
	}
	gap := total / float64(len(d.round))
	ahead, k := d.random.Float64()*gap, 0
	for place := range d.round {
		for k < len(d.unequal)-1 && ahead >= d.rows.weights[d.unequal[k]] {
			ahead -= d.rows.weights[d.unequal[k]]
			k++
		}
		d.round[place] = d.unequal[k]
		ahead += gap
	}
}

func (d *deck) shuffle() {
	// One step of a linear congruential generator is random enough for an order of
	// rows, and the library's shuffle would take a tenth of the training time.
	state := d.random.Uint64()
	for i := range d.round {
		state = state*6364136223846793005 + 1442695040888963407
		j := (state >> 32) * uint64(i+1) >> 32
		d.round[i], d.round[j] = d.round[j], d.round[i]
	}
}

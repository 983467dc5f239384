package trainer

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/golearnelm/elm/internal/kernel/lookup"
)

// Rows are data rows as look-ups in a member's table.
type Rows struct {
	Lookups *lookup.Rows
	// Targets has the encoded targets of each row in turn.
	Targets []float64
	// Offsets is nil, or has what is added to the scores of each row in turn.
	Offsets []float64
	Weights []float64
}

// Reset empties the list and keeps its storage.
func (r *Rows) Reset() {
	r.Lookups.Reset()
	r.Targets, r.Offsets, r.Weights = r.Targets[:0], r.Offsets[:0], r.Weights[:0]
}

// AddOffsets adds the offsets of the listed rows, if there are any, to their scores.
func (r *Rows) AddOffsets(scores []float64, list []int32, outputs int) {
	for place := 0; place < len(list) && r.Offsets != nil; place++ {
		floats.Add(scores[place*outputs:][:outputs], r.Offsets[int(list[place])*outputs:][:outputs])
	}
}

// Where lists the wanted rows, or all if that is nil.
func (r *Rows) Where(wanted func(i int) bool) []int32 {
	list := make([]int32, 0, len(r.Weights))
	for i := range r.Weights {
		if wanted == nil || wanted(i) {
			list = append(list, int32(i))
		}
	}
	return list
}

// A Sampler draws some rows in random order, pass after pass. In a pass each row
// comes as often as its weight says, to within one. So steps need no weights, and a
// heavy row does not make them erratic.
type Sampler struct {
	rows *Rows
	// scale multiplies the gradient of a row from this sampler.
	scale  float64
	random *rand.Rand
	// unequal lists the rows if their weights differ.
	unequal []int32
	pass    []int32
	drawn   int
}

// NewSampler returns the sampler of the listed rows. It takes over the list.
func NewSampler(r *Rows, list []int32, random *rand.Rand) *Sampler {
	s := &Sampler{rows: r, scale: 1, random: random, pass: list, drawn: len(list)}
	if slices.ContainsFunc(list, func(i int32) bool { return r.Weights[i] != r.Weights[list[0]] }) {
		s.shuffle()
		s.unequal = slices.Clone(list)
	}
	return s
}

// Draw fills a batch with the next rows. The sampler must have some, unless the batch is empty.
func (s *Sampler) Draw(batch []int32) {
	for len(batch) > 0 {
		if s.drawn == len(s.pass) {
			s.resample()
			s.shuffle()
			s.drawn = 0
		}
		n := copy(batch, s.pass[s.drawn:])
		batch, s.drawn = batch[n:], s.drawn+n
	}
}

// resample draws a pass by systematic sampling (Madow, "On the theory of systematic
// sampling, II").
func (s *Sampler) resample() {
	if s.unequal == nil {
		return
	}
	var total float64
	for _, i := range s.unequal {
		total += s.rows.Weights[i]
	}
	gap := total / float64(len(s.pass))
	ahead, k := s.random.Float64()*gap, 0
	for place := range s.pass {
		for k < len(s.unequal)-1 && ahead >= s.rows.Weights[s.unequal[k]] {
			ahead -= s.rows.Weights[s.unequal[k]]
			k++
		}
		s.pass[place] = s.unequal[k]
		ahead += gap
	}
}

func (s *Sampler) shuffle() {
	// One step of a linear congruential generator is random enough for an order of
	// rows, and the library's shuffle would take a tenth of the training time.
	state := s.random.Uint64()
	for i := range s.pass {
		state = state*6364136223846793005 + 1442695040888963407
		j := (state >> 32) * uint64(i+1) >> 32
		s.pass[i], s.pass[j] = s.pass[j], s.pass[i]
	}
}

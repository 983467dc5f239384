package dataset

import (
	"bytes"
	"encoding/binary"
	"math"
	"strconv"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/internal/data/dense"
	"github.com/golearnelm/elm/internal/data/grid"
	"github.com/golearnelm/elm/internal/memory"
)

// A gridWriter fills a new grid, straight into its storage. Different cells may be set at the same time.
type gridWriter struct {
	grid    *base.DenseInstances
	rows    int
	places  []place                      // of each column
	targets map[int]*base.FloatAttribute // the numeric ones, by their index in places
	texts   []*gridTexts
}

// A place is where a grid stores one column.
type place struct {
	storage []byte // from its first cell on
	stride  int
}

func (p place) set(row int, value uint64) {
	binary.LittleEndian.PutUint64(p.storage[row*p.stride:], value)
}

func (p place) at(row int) uint64 { return binary.LittleEndian.Uint64(p.storage[row*p.stride:]) }

const (
	// maxGroupColumns is small because adding to a group takes time in
	// proportion to its size.
	maxGroupColumns = 64
	// featureDecimals affects only how golearn prints a grid.
	featureDecimals = 6
)

// newGridWriter makes a grid. golearn would refuse only a repeated name or a
// change after Extend.
func newGridWriter(cs columns, attributes []base.Attribute, rows int) *gridWriter {
	w := &gridWriter{grid: base.NewDenseInstances(), rows: rows, places: make([]place, len(cs)), targets: map[int]*base.FloatAttribute{}}
	// A group is a run of columns that a grid stores together. Giving each run its own keeps the
	// attributes in file order.
	var widths []int
	for i, c := range cs {
		attribute, last := attributes[i], len(widths)-1
		if c.kind != Categorical && c.role == RoleTarget {
			w.targets[i] = &base.FloatAttribute{Name: c.Name}
			grid.SetReading(w.targets[i], c.reading)
			attribute = w.targets[i]
		}
		if c.kind == Text {
			texts := newGridTexts(c, &w.places[i])
			attribute, w.texts = texts.attribute, append(w.texts, texts)
		}
		joins := i > 0 && attribute.GetType() == base.Float64Type && (cs[i-1].kind == Numeric || cs[i-1].kind == Date) && c.role == cs[i-1].role
		if !joins || widths[last] == maxGroupColumns {
			widths, last = append(widths, 0), last+1
			dense.Must(w.grid.CreateAttributeGroup(groupName(last), cellBytes))
		}
		widths[last]++
		_, err := w.grid.AddAttributeToAttributeGroup(attribute, groupName(last))
		dense.Must(err)
		if c.role == RoleTarget {
			dense.Must(w.grid.AddClassAttribute(attribute))
		}
	}
	dense.Must(w.grid.Extend(rows))
	stored, i := w.grid.AllAttributeGroups(), 0
	for group, width := range widths {
		storage := stored[groupName(group)].Storage()
		memory.AskForHugePages(storage)
		for k := range width {
			w.places[i] = place{storage[min(k*cellBytes, len(storage)):], width * cellBytes}
			i++
		}
	}
	return w
}

func groupName(i int) string { return "GROUP" + strconv.Itoa(i) }

// finish returns the grid, once all of its cells are set.
func (w *gridWriter) finish() *base.DenseInstances {
	// golearn compares numeric classes as text, so each must print exactly.
	for k, target := range w.targets {
		for row := range w.rows {
			target.Precision = decimalsOf(math.Float64frombits(w.places[k].at(row)), target.Precision)
		}
	}
	for _, texts := range w.texts {
		setValues(texts.attribute, texts.values)
	}
	return w.grid
}

// decimalsOf returns the decimals that print v exactly, or atLeast if that is more.
func decimalsOf(v float64, atLeast int) int {
	if scale := math.Pow10(atLeast); math.IsNaN(v) || math.Round(v*scale)/scale == v {
		return atLeast
	}
	var buffer [32]byte
	_, fraction, _ := bytes.Cut(strconv.AppendFloat(buffer[:0], v, 'f', -1, 64), []byte("."))
	return max(atLeast, len(fraction))
}

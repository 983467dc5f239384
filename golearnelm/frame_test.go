package golearnelm_test

import (
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/sjwhitworth/golearn/base"
)

// A frame is a table that tests reshape freely, and then turn into a grid.
type frame []column

// A column holds numbers, or else texts.
type column struct {
	name           string
	numbers        []float64
	texts          []string
	binary, target bool
}

// sample returns rows with a feature of each kind. The target "y" is one of three
// classes, or a number, and depends on all features.
func sample(rows int, seed uint64, classify bool) frame {
	random := rand.New(rand.NewPCG(seed, 7))
	f := frame{{name: "a"}, {name: "b"}, {name: "colour"}, {name: "flag", binary: true}, {name: "y", target: true}}
	for range rows {
		a, b, colour, flag := random.NormFloat64(), random.Float64(), random.IntN(3), float64(random.IntN(2))
		y := a + 2*b*b + 0.5*float64(colour) - 0.5*flag + 0.05*random.NormFloat64()
		f[0].numbers = append(f[0].numbers, a)
		f[1].numbers = append(f[1].numbers, 1000+50*b)
		f[2].texts = append(f[2].texts, []string{"red", "green", "blue"}[colour])
		f[3].numbers = append(f[3].numbers, flag)
		if classify {
			f[4].texts = append(f[4].texts, []string{"low", "mid", "high"}[int(max(0, min(y+0.7, 3.9))*3/4)])
		} else {
			f[4].numbers = append(f[4].numbers, 100+10*y)
		}
	}
	return f
}

func (f frame) rows() int { return len(f[0].numbers) + len(f[0].texts) }

func (f frame) column(name string) *column {
	return &f[slices.IndexFunc(f, func(c column) bool { return c.name == name })]
}

// pick returns a copy of the listed rows.
func (f frame) pick(rows []int) frame {
	picked := slices.Clone(f)
	for j, c := range f {
		p := &picked[j]
		p.numbers, p.texts = c.numbers[:0:0], c.texts[:0:0]
		for _, i := range rows {
			if c.texts != nil {
				p.texts = append(p.texts, c.texts[i])
			} else {
				p.numbers = append(p.numbers, c.numbers[i])
			}
		}
	}
	return picked
}

// where lists the rows that keep accepts.
func (f frame) where(keep func(i int) bool) []int {
	var rows []int
	for i := range f.rows() {
		if keep(i) {
			rows = append(rows, i)
		}
	}
	return rows
}

func (f frame) slice(lo, hi int) frame {
	return f.pick(f.where(func(i int) bool { return lo <= i && i < hi }))
}

func (f frame) clone() frame { return f.slice(0, f.rows()) }

func (f frame) without(name string) frame {
	return slices.DeleteFunc(f.clone(), func(c column) bool { return c.name == name })
}

// sorted returns the rows class by class.
func (f frame) sorted() frame {
	order, labels := f.where(func(int) bool { return true }), f.column("y").texts
	slices.SortStableFunc(order, func(a, b int) int { return slices.Compare(labels[a:a+1], labels[b:b+1]) })
	return f.pick(order)
}

// grid returns a new grid, whose categories are in the order of their first rows.
func (f frame) grid() *base.DenseInstances {
	g := base.NewDenseInstances()
	attributes := make([]base.Attribute, len(f))
	for j, c := range f {
		switch {
		case c.texts != nil:
			attributes[j] = &base.CategoricalAttribute{Name: c.name}
		case c.binary:
			attributes[j] = base.NewBinaryAttribute(c.name)
		default:
			attributes[j] = base.NewFloatAttribute(c.name)
		}
		g.AddAttribute(attributes[j])
		if c.target {
			must(g.AddClassAttribute(attributes[j]))
		}
	}
	must(g.Extend(f.rows()))
	for j, spec := range base.ResolveAttributes(g, attributes) {
		for i, text := range f[j].texts {
			g.Set(spec, i, attributes[j].GetSysValFromString(text))
		}
		for i, v := range f[j].numbers {
			if f[j].binary {
				g.Set(spec, i, attributes[j].GetSysValFromString(strconv.Itoa(int(v))))
			} else {
				g.Set(spec, i, base.PackU64ToBytes(math.Float64bits(v)))
			}
		}
	}
	return g
}

// frameOf reads a grid cell by cell.
func frameOf(g base.FixedDataGrid) (f frame) {
	_, rows := g.Size()
	for _, spec := range base.ResolveAttributes(g, g.AllAttributes()) {
		a := spec.GetAttribute()
		c := column{name: a.GetName(), binary: a.GetType() == base.BinaryType, target: slices.Contains(g.AllClassAttributes(), a)}
		for i := range rows {
			switch cell := g.Get(spec, i); a.GetType() {
			case base.CategoricalType:
				c.texts = append(c.texts, a.GetStringFromSysVal(cell))
			case base.BinaryType:
				c.numbers = append(c.numbers, float64(min(cell[0], 1)))
			default:
				c.numbers = append(c.numbers, base.UnpackBytesToFloat(cell))
			}
		}
		f = append(f, c)
	}
	return f
}

// batches yields the rows as grids of their own, so many at a time.
func (f frame) batches(rows int) iter.Seq2[base.FixedDataGrid, error] {
	return func(yield func(base.FixedDataGrid, error) bool) {
		for lo := 0; lo < f.rows(); lo += rows {
			if !yield(f.slice(lo, lo+rows).grid(), nil) {
				return
			}
		}
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

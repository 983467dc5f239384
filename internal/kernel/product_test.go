package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func random(rng *rand.Rand, n int) []float64 {
	z := make([]float64, n)
	for i := range z {
		z[i] = 2*rng.Float64() - 1
	}
	return z
}

// randomView returns a row-major matrix with NaN between its rows, and nothing
// after the last.
func randomView(rng *rand.Rand, rows, cols int) View {
	stride := cols + rng.IntN(3)
	v := View{rows, cols, stride, 1, slices.Repeat([]float64{math.NaN()}, max((rows-1)*stride+cols, 0))}
	for i := range rows {
		copy(v.Row(i), random(rng, cols))
	}
	return v
}

// layouts are the ways to run a product with a right operand b.
var layouts = map[string]func(p *Product, a, b View){
	"plain": func(p *Product, a, b View) {
		p.SetA(a)
		p.SetB(b)
		p.Run()
	},
	"packed": func(p *Product, a, b View) {
		panels := NewPanels(b.Rows, b.Cols, make([]float64, PanelsLen(b.Rows, b.Cols)))
		panels.Pack(b)
		p.SetA(transposedCopy(a).T())
		p.SetPanels(panels, 0)
		p.Run()
	},
	"dots": func(p *Product, a, b View) {
		p.SetA(a)
		p.SetB(transposedCopy(b))
		p.RunDots()
	},
}

func transposedCopy(v View) View {
	t := Dense(v.Cols, v.Rows, make([]float64, v.Rows*v.Cols))
	t.Copy(v.T())
	return t
}

func TestProductOnEveryTileShape(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		for name, run := range layouts {
			for m := 1; m <= StripHeight()+1; m++ {
				panels := 2
				if m == 1 { // a single row has wider tiles
					panels = 9
				}
				for n := 1; n <= panels*PanelWidth()+1; n++ {
					k := rng.IntN(20)
					a, b, c, d := randomView(rng, m, k), randomView(rng, k, n), randomView(rng, m, n), randomView(rng, m, n)
					p := Product{K: k, Alpha: -1.5, Beta: float64(rng.IntN(3))}
					p.Update(d)
					p.C, p.CRow = c.Data, c.RowStep
					if p.Beta == 0 {
						p.C = nil
					}
					run(&p, a, b)
					for at, got := range d.Data {
						i, j := at/d.RowStep, at%d.RowStep
						if j >= n {
							if !math.IsNaN(got) {
								t.Fatalf("%s %d×%d×%d wrote between rows", name, m, n, k)
							}
							continue
						}
						want := p.Beta * *c.At(i, j)
						for l := range k {
							want += p.Alpha * *a.At(i, l) * *b.At(l, j)
						}
						if !(math.Abs(got-want) < 1e-13) {
							t.Fatalf("%s %d×%d×%d: (%d, %d) is %v, want %v", name, m, n, k, i, j, got, want)
						}
					}
				}
			}
		}
	})
}

func TestProductIgnoresPosition(t *testing.T) {
	const m, n, k = 13, 103, 21
	rng := rand.New(rand.NewPCG(1, 2))
	a, b, c := randomView(rng, m, k), randomView(rng, k, n), random(rng, m*n)
	eachSet(t, func(t *testing.T) {
		for name, run := range layouts {
			whole, single := Dense(m, n, slices.Clone(c)), Dense(m, n, slices.Clone(c))
			p := Product{K: k, Alpha: 0.3, Beta: 0.7}
			p.Update(whole)
			run(&p, a, b)
			for i := range m {
				for j := range n {
					p.Update(single.Sub(i, j, 1, 1))
					run(&p, a.RowRange(i, 1), b.ColRange(j, 1))
				}
			}
			if !sameBits(whole.Data, single.Data) {
				t.Errorf("%s: elements differ when computed one at a time", name)
			}
		}
	})
}

func TestShortOperandsPanic(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for short := range 4 {
			for _, run := range []func(*Product){(*Product).Run, (*Product).RunDots} {
				var data [4][]float64
				for i := range data {
					data[i] = make([]float64, 9)
				}
				data[short] = data[short][:8]
				p := Product{K: 3, Alpha: 1, Beta: 1}
				p.SetA(Dense(3, 3, data[0]))
				p.SetB(Dense(3, 3, data[1]))
				p.Update(Dense(3, 3, data[2]))
				p.C = data[3]
				if !panics(func() { run(&p) }) {
					t.Errorf("operand %d is short, but was accepted", short)
				}
			}
		}
	})
}

func panics(f func()) (did bool) {
	defer func() { did = recover() != nil }()
	f()
	return false
}

func TestPeakFLOPSIsARate(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		if rate := PeakFLOPS(); !(rate > 0) || math.IsInf(rate, 0) {
			t.Errorf("the peak is %v", rate)
		}
	})
}

// BenchmarkProduct measures the kernel on one block that is in cache.
func BenchmarkProduct(b *testing.B) {
	const m = 4 * MaxStripHeight
	rng := rand.New(rand.NewPCG(1, 2))
	Each(func(s Set) {
		b.Run(s.String(), func(b *testing.B) {
			panels := NewPanels(Depth, BlockWidth, Aligned(PanelsLen(Depth, BlockWidth)))
			panels.Pack(randomView(rng, Depth, BlockWidth))
			p := Product{K: Depth, Alpha: 1}
			p.SetA(randomView(rng, m, Depth))
			p.SetPanels(panels, 0)
			p.Update(randomView(rng, m, BlockWidth))
			for b.Loop() {
				p.Run()
			}
			rate := 2 * float64(b.N) * float64(m*Depth*BlockWidth) / b.Elapsed().Seconds()
			b.ReportMetric(rate/1e9, "GFLOP/s")
			b.ReportMetric(100*rate/PeakFLOPS(), "%peak")
		})
	})
}

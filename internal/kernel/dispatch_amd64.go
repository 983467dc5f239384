//go:build !noasm

package kernel

import "golang.org/x/sys/cpu"

// detect returns the processor's assembly sets, slowest first.
func detect() []Set {
	switch x := &cpu.X86; {
	case !x.HasAVX2 || !x.HasFMA:
		return nil
	case !x.HasAVX512F || !x.HasAVX512DQ || !x.HasAVX512VL || !x.HasBMI2:
		return []Set{AVX2}
	}
	return []Set{AVX2, AVX512}
}

func productStrip(p *Product, i, m int) {
	switch active {
	case AVX512:
		productAVX512(p, m, &p.A[i*p.ARow], p.addend(i), &p.D[i*p.DRow])
	case AVX2:
		productAVX2(p, m, &p.A[i*p.ARow], p.addend(i), &p.D[i*p.DRow])
	default:
		productGo(p, i, m, 0)
	}
}

func dotsStrip(p *Product, i, m int) {
	switch active {
	case AVX512:
		dotsAVX512(p, m, &p.A[i*p.ARow], p.addend(i), &p.D[i*p.DRow])
	case AVX2:
		dotsAVX2(p, m, &p.A[i*p.ARow], p.addend(i), &p.D[i*p.DRow])
	default:
		dotsGo(p, i, m)
	}
}

func solveStrip(s *substitution) {
	t, x := s.t.At(s.first, s.first), s.x.At(s.first, 0)
	switch active {
	case AVX512:
		solveAVX512(s.rows, t, s.step*s.t.RowStep, s.step*s.t.ColStep, &s.scale[0], x, s.step*s.x.RowStep)
	case AVX2:
		solveAVX2(s.rows, t, s.step*s.t.RowStep, s.step*s.t.ColStep, &s.scale[0], x, s.step*s.x.RowStep)
	default:
		solveGo(s)
	}
}

func move(dst, src View) {
	const long = 128 // columns from which the runtime's copy is as fast
	switch {
	case active == Portable || src.Rows < 4 || src.Cols < 4:
		moveGo(dst, src)
	case !src.RowMajor():
		transposeAVX2(&dst.Data[0], dst.RowStep, &src.Data[0], src.ColStep, src.Cols, src.Rows)
	case src.Cols < long:
		copyAVX2(&dst.Data[0], dst.RowStep, &src.Data[0], src.RowStep, src.Rows, src.Cols)
	default:
		moveGo(dst, src)
	}
}

var mappings = [...][Step + 1]func([]float64){
	AVX2:   {sigmoidAVX2, tanhAVX2, decayAVX2, sineAVX2, reluAVX2, stepAVX2},
	AVX512: {sigmoidAVX512, tanhAVX512, decayAVX512, sineAVX512, reluAVX512, stepAVX512},
}

func applyVector(f Func, z []float64) bool {
	if active == Portable {
		return false
	}
	mappings[active][f](z)
	return true
}

func multiplyAdd(rounds int) (flops int) {
	switch active {
	case AVX512:
		peakAVX512(rounds)
		return rounds * peakChains * 16
	case AVX2:
		peakAVX2(rounds)
		return rounds * peakChains * 8
	}
	return multiplyAddGo(rounds)
}

//go:noescape
func productAVX2(p *Product, m int, a, c, d *float64)

//go:noescape
func dotsAVX2(p *Product, m int, a, c, d *float64)

//go:noescape
func productAVX512(p *Product, m int, a, c, d *float64)

//go:noescape
func dotsAVX512(p *Product, m int, a, c, d *float64)

//go:noescape
func solveAVX2(m int, t *float64, tRow, tCol int, scale, x *float64, xRow int)

//go:noescape
func solveAVX512(m int, t *float64, tRow, tCol int, scale, x *float64, xRow int)

//go:noescape
func copyAVX2(dst *float64, dstRow int, src *float64, srcRow, rows, cols int)

//go:noescape
func transposeAVX2(dst *float64, dstRow int, src *float64, srcRow, rows, cols int)

func sigmoidAVX2(z []float64)
func tanhAVX2(z []float64)
func decayAVX2(z []float64)
func sineAVX2(z []float64)
func reluAVX2(z []float64)
func stepAVX2(z []float64)
func peakAVX2(n int)

func sigmoidAVX512(z []float64)
func tanhAVX512(z []float64)
func decayAVX512(z []float64)
func sineAVX512(z []float64)
func reluAVX512(z []float64)
func stepAVX512(z []float64)
func peakAVX512(n int)

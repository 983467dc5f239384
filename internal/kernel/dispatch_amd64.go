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
		productGo(p, i, m)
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

func transpose(dst, src View) {
	if active == Portable || src.Rows < 4 || src.Cols < 4 {
		transposeGo(dst, src)
		return
	}
	// The last block in each direction overlaps the one before it.
	lastRow, lastCol := src.Rows-4, src.Cols-4
	for i := 0; i < src.Rows; i += 4 {
		i := min(i, lastRow)
		transposeAVX2(&dst.Data[i], dst.RowStep, &src.Data[i*src.RowStep], src.RowStep, src.Cols)
		if src.Cols%4 != 0 {
			transposeAVX2(dst.At(lastCol, i), dst.RowStep, src.At(i, lastCol), src.RowStep, 4)
		}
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
func transposeAVX2(dst *float64, dstRow int, src *float64, srcRow, n int)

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

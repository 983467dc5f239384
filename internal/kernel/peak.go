package kernel

import (
	"runtime"
	"time"
)

// peakChains is the number of independent sums in a round of multiplyAdd.
const peakChains = 12

// PeakFLOPS measures the floating-point operations per second of one core that
// does nothing but multiply and add in the registers of the active set. It
// returns the best of many short runs, which take about 50 ms in all.
func PeakFLOPS() float64 {
	const rounds = 200_000
	var best float64
	for begin := time.Now(); best == 0 || time.Since(begin) < 50*time.Millisecond; {
		start := time.Now()
		flops := multiplyAdd(rounds)
		if seconds := time.Since(start).Seconds(); seconds > 0 {
			best = max(best, float64(flops)/seconds)
		}
	}
	return best
}

func multiplyAddGo(rounds int) (flops int) {
	x := 1 / float64(rounds)
	a, b, c, d, e, f := 1.0, 2.0, 3.0, 4.0, 5.0, 6.0
	g, h, i, j, k, l := 7.0, 8.0, 9.0, 10.0, 11.0, 12.0
	for range rounds {
		a, b, c, d, e, f = a*x+x, b*x+x, c*x+x, d*x+x, e*x+x, f*x+x
		g, h, i, j, k, l = g*x+x, h*x+x, i*x+x, j*x+x, k*x+x, l*x+x
	}
	runtime.KeepAlive(a + b + c + d + e + f + g + h + i + j + k + l)
	return rounds * peakChains * 2
}

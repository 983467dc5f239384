package main

// peakChains is enough independent sums to hide the latency of an FMA.
const peakChains = 12

// peak emits n rounds of peakChains vector FMAs that touch no memory.
func peak(e *emitter) {
	e.function("peak", "func(n int)")
	for i := range peakChains + 1 {
		e.zero(e.vec(i))
	}
	e.repeat("round", e.param("n"), 1, func() {
		for i := range peakChains {
			e.VFMADD231PD(e.vec(peakChains), e.vec(peakChains), e.vec(i))
		}
	})
	e.ret()
}

package main

import (
	"math/bits"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// element returns a pointer into a list, whose elements' size is a power of two, from a 32-bit index.
func (e *emitter) element(list reg.Register, index operand.Mem, size uint) reg.Register {
	p := e.GP64()
	e.MOVL(index, p.As32())
	e.SHLQ(operand.U8(bits.TrailingZeros(size)), p)
	e.ADDQ(list, p)
	return p
}

// eachEntry emits a loop over count entries, which gives body the address of the
// entry's row of the table, and its weight in every lane.
func (e *emitter) eachEntry(table, entry, count reg.Register, body func(row operand.Mem, weight reg.Register)) {
	e.repeat("entry", count, func() {
		row := e.element(table, field(entry, "Entry_Row"), vectorSize)
		body(at(row), e.broadcast(field(entry, "Entry_Weight")))
		e.advance(entry, entrySize)
	})
}

// nextSpan returns the first element and the length of the span that spans points to, in a
// list whose elements have the given size. It moves spans on.
func (e *emitter) nextSpan(list reg.Register, size uint8, spans reg.Register) (first, count reg.Register) {
	first, count = e.GP64(), e.GP64()
	e.MOVQ(field(spans, "span_start"), first)
	e.MOVQ(field(spans, "span_end"), count)
	e.SUBQ(first, count)
	e.LEAQ(at(list).Idx(first, size), first)
	e.advance(spans, spanSize)
	return first, count
}

// gather returns the registers that hold the outputs of the neurons for one row.
func (e *emitter) gather(table, entry, count reg.Register) []reg.VecVirtual {
	z := make([]reg.VecVirtual, e.parts())
	for q := range z {
		z[q] = e.load(e.part(at(table), q))
	}
	e.eachEntry(table, entry, count, func(row operand.Mem, weight reg.Register) {
		for q := range z {
			e.VFMADD231PS(e.part(row, q), weight, z[q])
		}
	})
	zero := e.zero()
	for q := range z {
		e.VMAXPS(z[q], zero, z[q]) // in this order, NaN stays
	}
	return z
}

func (e *emitter) count() {
	const greaterOrEqual = operand.U8(0x1d) // and false for NaN
	e.function("count", "func(counts []int32, values, knots []float32, spans []span)")
	counts, values, knots, spans := e.base("counts"), e.base("values"), e.base("knots"), e.base("spans")
	e.repeat("list", e.length("values"), func() {
		knot, parts := e.nextSpan(knots, 4, spans)
		e.SHRQ(operand.U8(bits.TrailingZeros(uint(e.bytes/4))), parts)
		value, total, mask := e.broadcast(at(values)), e.GP32(), e.GP32()
		e.XORL(total, total)
		e.repeat("part", parts, func() {
			if e.avx512() {
				e.VCMPPS(greaterOrEqual, at(knot), value, reg.K1)
				e.KMOVW(reg.K1, mask)
			} else {
				lanes := e.vec()
				e.VCMPPS(greaterOrEqual, at(knot), value, lanes)
				e.VMOVMSKPS(lanes, mask)
			}
			e.POPCNTL(mask, mask)
			e.ADDL(mask, total)
			e.advance(knot, e.bytes)
		})
		e.MOVL(total, at(counts))
		e.advance(counts, 4)
		e.advance(values, 4)
	})
	e.ret()
}

func (e *emitter) activate() {
	e.function("activate", "func(dst *[64]float64, table []Vector, row []Entry)")
	dst := e.pointer("dst")
	for q, h := range e.gather(e.base("table"), e.base("row"), e.length("row")) {
		low, high := e.vec(), e.vec()
		if e.avx512() {
			e.VEXTRACTF64X4(operand.U8(1), h, high.AsY())
			e.VCVTPS2PD(h.AsY(), low)
			e.VCVTPS2PD(high.AsY(), high)
		} else {
			e.VEXTRACTF128(operand.U8(1), h, high.AsX())
			e.VCVTPS2PD(h.AsX(), low)
			e.VCVTPS2PD(high.AsX(), high)
		}
		e.VMOVUPD(low, e.part(at(dst), 2*q))
		e.VMOVUPD(high, e.part(at(dst), 2*q+1))
	}
	e.ret()
}

func (e *emitter) forward() {
	e.function("forward", "func(hidden, table []Vector, entries []Entry, spans []span)")
	hidden, table, entries, spans := e.base("hidden"), e.base("table"), e.base("entries"), e.base("spans")
	e.repeat("row", e.length("hidden"), func() {
		ahead := e.GP64()
		e.MOVQ(at(spans).Offset(lookAhead*spanSize), ahead)
		for line := range 4 {
			e.PREFETCHT0(at(entries).Idx(ahead, entrySize).Offset(64 * line))
		}
		entry, count := e.nextSpan(entries, entrySize, spans)
		for q, h := range e.gather(table, entry, count) {
			e.VMOVUPS(h, e.part(at(hidden), q))
		}
		e.advance(hidden, vectorSize)
	})
	e.ret()
}

func (e *emitter) dots() {
	e.function("dots", "func(scores []float64, hidden, outputs []Vector)")
	scores, hidden := e.base("scores"), e.base("hidden")
	e.repeat("row", e.length("hidden"), func() {
		h := make([]reg.VecVirtual, e.parts())
		for q := range h {
			h[q] = e.load(e.part(at(hidden), q))
		}
		output := e.base("outputs")
		e.repeat("output", e.length("outputs"), func() {
			products := e.vec()
			e.VMULPS(at(output), h[0], products)
			for q := 1; q < len(h); q++ {
				e.VFMADD231PS(e.part(at(output), q), h[q], products)
			}
			sum := e.sumLanes(products)
			e.VCVTSS2SD(sum, sum, sum)
			e.VMOVSD(sum, at(scores))
			e.advance(scores, 8)
			e.advance(output, vectorSize)
		})
		e.advance(hidden, vectorSize)
	})
	e.ret()
}

func (e *emitter) backward() {
	e.function("backward", "func(dTable, dOutputs []Vector, dScores []float32, hidden, outputs []Vector, entries []Entry, spans []span, kept []int32)")
	dTable, dScores, entries, kept := e.base("dTable"), e.base("dScores"), e.base("entries"), e.base("kept")
	firstHidden, firstSpan := e.base("hidden"), e.base("spans")
	e.repeat("row", e.length("kept"), func() {
		hidden, spans := e.element(firstHidden, at(kept), vectorSize), e.element(firstSpan, at(kept), spanSize)
		dz := make([]reg.VecVirtual, e.parts())
		for q := range dz {
			dz[q] = e.zero()
		}
		output, dOutput := e.base("outputs"), e.base("dOutputs")
		e.repeat("output", e.length("outputs"), func() {
			d := e.broadcast(at(dScores))
			for q := range dz {
				e.VFMADD231PS(e.part(at(output), q), d, dz[q])
				e.addProduct(e.part(at(dOutput), q), d, e.part(at(hidden), q))
			}
			e.advance(dScores, 4)
			e.advance(output, vectorSize)
			e.advance(dOutput, vectorSize)
		})
		zero := e.zero()
		for q := range dz {
			e.keepUnlessZero(dz[q], e.part(at(hidden), q), zero)
			sum := e.vec()
			e.VADDPS(e.part(at(dTable), q), dz[q], sum)
			e.VMOVUPS(sum, e.part(at(dTable), q))
		}
		entry, count := e.nextSpan(entries, entrySize, spans)
		e.eachEntry(dTable, entry, count, func(row operand.Mem, weight reg.Register) {
			for q := range dz {
				e.addProduct(e.part(row, q), weight, dz[q])
			}
		})
		e.advance(kept, 4)
	})
	e.ret()
}

// addProduct adds a·x to what is at m.
func (e *emitter) addProduct(m operand.Mem, a reg.Register, x operand.Op) {
	sum := e.load(m)
	e.VFMADD231PS(x, a, sum)
	e.VMOVUPS(sum, m)
}

// keepUnlessZero clears the lanes of v in which the number at m is 0.
func (e *emitter) keepUnlessZero(v reg.Register, m operand.Mem, zero reg.Register) {
	const notEqual = operand.U8(4)
	if e.avx512() {
		e.VCMPPS(notEqual, m, zero, reg.K1)
		e.VMOVAPS_Z(v, reg.K1, v)
		return
	}
	mask := e.vec()
	e.VCMPPS(notEqual, m, zero, mask)
	e.VANDPS(mask, v, v)
}

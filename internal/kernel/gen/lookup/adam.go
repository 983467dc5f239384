package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// Sizes in bytes of the structs of package lookup.
const (
	inputSize   = 28
	weightsSize = 3 * vectorSize
)

// reserve makes room for so many calls of hold. The stack itself is not aligned, and a
// store across two lines of the cache takes twice as long.
func (e *emitter) reserve(places int) {
	if e.avx512() {
		return
	}
	p := e.GP64()
	e.LEAQ(e.AllocLocal((places+1)*e.bytes).Offset(e.bytes), p)
	e.ANDQ(operand.I8(-e.bytes), p)
	e.stack = at(p)
}

// hold returns a place that keeps the value of v through a loop: v itself with
// AVX-512, and the stack with AVX2, which has too few registers.
func (e *emitter) hold(v reg.VecVirtual) operand.Op {
	if e.avx512() {
		return v
	}
	slot := e.stack
	e.stack = slot.Offset(e.bytes)
	e.VMOVUPS(v, slot)
	return slot
}

// holdVector is hold for each part of a Vector.
func (e *emitter) holdVector(part func(q int) reg.VecVirtual) []operand.Op {
	places := make([]operand.Op, e.parts())
	for q := range places {
		places[q] = e.hold(part(q))
	}
	return places
}

// holdCopy is holdVector for a copy of the Vector that p points to.
func (e *emitter) holdCopy(p reg.Register) []operand.Op {
	return e.holdVector(func(q int) reg.VecVirtual { return e.load(e.part(at(p), q)) })
}

// update has change rewrite a register that holds the value of a place.
func (e *emitter) update(place operand.Op, change func(v reg.Register)) {
	slot, onStack := place.(operand.Mem)
	if !onStack {
		change(place.(reg.Register))
		return
	}
	v := e.load(slot)
	change(v)
	e.VMOVUPS(v, slot)
}

// storeVector stores the places of a Vector where p points.
func (e *emitter) storeVector(places []operand.Op, p reg.Register) {
	for q, place := range places {
		v := e.vec()
		e.VMOVUPS(place, v)
		e.VMOVUPS(v, e.part(at(p), q))
	}
}

// constant returns a new register that has a number in every lane.
func (e *emitter) constant(value float32) reg.VecVirtual {
	bits, v := e.GP32(), e.vec()
	e.MOVL(operand.U32(math.Float32bits(value)), bits)
	e.VMOVD(bits, v.AsX())
	e.VBROADCASTSS(v.AsX(), v)
	return v
}

// adam holds the constants of a step, in every lane.
type adam struct {
	first, second, size, keep, shrink, negativeShrink, epsilon, trace operand.Op
}

func (e *emitter) newAdam(step reg.Register) adam {
	hold := func(name string) operand.Op { return e.hold(e.broadcast(field(step, name))) }
	a := adam{
		first: hold("Step_First"), second: hold("Step_Second"),
		size: hold("Step_Size"), keep: hold("Step_Keep"), shrink: hold("Step_Shrink"),
		epsilon: e.hold(e.constant(epsilon)), trace: e.hold(e.constant(trace)),
	}
	negative := e.zero()
	e.VSUBPS(a.shrink, negative, negative)
	a.negativeShrink = e.hold(negative)
	return a
}

// inRegister returns a register that has the value of a place, and must not be changed.
func (e *emitter) inRegister(place operand.Op) reg.Register {
	if slot, onStack := place.(operand.Mem); onStack {
		return e.load(slot)
	}
	return place.(reg.Register)
}

// inverseRoot replaces v by an estimate of 1/√v.
func (e *emitter) inverseRoot(v reg.Register) {
	if e.avx512() {
		e.VRSQRT14PS(v, v)
	} else {
		e.VRSQRTPS(v, v)
	}
}

// clearOpposed clears the lanes of v in which its product with g is below −epsilon.
func (e *emitter) clearOpposed(v, g, epsilon reg.Register) {
	opposed := e.vec()
	e.VMOVAPS(epsilon, opposed)
	e.VFMADD231PS(g, v, opposed)
	e.VPSRAD(operand.U8(31), opposed, opposed)
	e.VANDNPS(v, opposed, v)
}

// moveWeights takes a step on the Weights that p points to, from the parts of their gradient,
// which it overwrites. A weight's instructions each wait for the one before, so every stage is
// done for all parts before the next: the processor looks too short a way ahead to overlap them.
func (e *emitter) moveWeights(a adam, p reg.Register, parts []reg.VecVirtual) {
	values, firsts, seconds := at(p), at(p).Offset(vectorSize), at(p).Offset(2*vectorSize)
	decay, floor := e.inRegister(a.first), e.inRegister(a.epsilon)
	agreed := e.holdVector(func(q int) reg.VecVirtual {
		first := e.load(e.part(firsts, q))
		e.VFMADD213PS(parts[q], decay, first)
		e.VMOVUPS(first, e.part(firsts, q))
		e.clearOpposed(first, parts[q], floor)
		e.VFMADD213PS(floor, parts[q], parts[q])
		return first
	})
	decay = e.inRegister(a.second)
	for q, v := range parts {
		e.VFMADD231PS(e.part(seconds, q), decay, v)
	}
	for q, v := range parts {
		e.VMOVUPS(v, e.part(seconds, q))
		e.inverseRoot(v)
	}
	for q, v := range parts {
		e.VMULPS(agreed[q], v, v)
	}
	size := e.inRegister(a.size)
	for q, v := range parts {
		e.VFNMADD213PS(e.part(values, q), size, v)
	}
	keep := e.inRegister(a.keep)
	for _, v := range parts {
		e.VMULPS(keep, v, v)
	}
	upper, lower := e.inRegister(a.shrink), e.inRegister(a.negativeShrink)
	for _, v := range parts {
		clipped := e.vec()
		e.VMINPS(upper, v, clipped)
		e.VMAXPS(lower, clipped, clipped)
		e.VSUBPS(clipped, v, v)
	}
	for q, v := range parts {
		e.VMOVUPS(v, e.part(values, q))
	}
}

// moveGain takes a step on the gain of the Input that p points to. The lanes of
// products add up to the derivative by Scale·Gain.
func (e *emitter) moveGain(a adam, p, step reg.Register, products reg.VecVirtual) {
	g, gain := e.broadcast(e.sumLanes(products)), e.broadcast(field(p, "Input_Gain"))
	first := e.broadcast(field(p, "Input_first"))
	e.VFMADD213PS(a.trace, e.broadcast(field(p, "Input_Scale")), g)
	e.VFMADD132PS(a.first, g, first)
	e.VMOVSS(first.AsX(), field(p, "Input_first"))
	e.clearOpposed(first, g, e.inRegister(a.epsilon))
	e.VFMADD213PS(a.epsilon, g, g)
	e.VFMADD231PS(a.second, e.broadcast(field(p, "Input_second")), g)
	e.VMOVSS(g.AsX(), field(p, "Input_second"))
	e.inverseRoot(g)
	e.VMULPS(first, g, g)
	e.VFNMADD231SS(field(step, "Step_GainSize"), g.AsX(), gain.AsX())
	e.VMULSS(field(step, "Step_GainKeep"), gain.AsX(), gain.AsX())
	e.VMOVSS(gain.AsX(), field(p, "Input_Gain"))
}

// factor returns Scale·Gain, in every lane, of the Input that p points to.
func (e *emitter) factor(p reg.Register) reg.VecVirtual {
	v := e.broadcast(field(p, "Input_Scale"))
	e.VMULPS(e.broadcast(field(p, "Input_Gain")), v, v)
	return v
}

// end returns a pointer past the last element of a slice argument.
func (e *emitter) end(name string, size int) reg.Register {
	p := e.length(name)
	e.IMUL3Q(operand.U32(size), p, p)
	e.ADDQ(e.base(name), p)
	return p
}

func (e *emitter) descend() {
	e.function("descend", "func(inputs []Input, weights []Weights, dTable []Vector, dBias, dTrend *Vector, step *Step)")
	input, weights, dTable := e.end("inputs", inputSize), e.end("weights", weightsSize), e.end("dTable", vectorSize)
	dBias, step := e.pointer("dBias"), e.pointer("step")
	e.reserve(8 + 3*e.parts())
	a := e.newAdam(step)
	later := e.holdVector(func(int) reg.VecVirtual { return e.zero() })
	dTrend := e.holdCopy(e.pointer("dTrend"))
	chained := e.zero() // of the input after this one
	d := make([]reg.VecVirtual, e.parts())
	e.repeat("input", e.length("inputs"), func() {
		e.advance(input, -inputSize)
		e.advance(weights, -weightsSize)
		e.advance(dTable, -vectorSize)
		zero := e.zero()
		for q := range d {
			d[q] = e.load(e.part(at(dTable), q))
			e.VMOVUPS(zero, e.part(at(dTable), q))
			e.VFMADD231PS(later[q], chained, d[q])
		}
		e.VBROADCASTSS(field(input, "Input_Chained"), chained)
		mean := e.broadcast(field(input, "Input_Mean"))
		for q := range d {
			e.VMOVUPS(d[q], later[q])
			e.VFNMADD231PS(e.part(at(dBias), q), mean, d[q])
		}
		slope, products := e.broadcast(field(input, "Input_Slope")), [2]reg.VecVirtual{e.zero(), e.zero()}
		for q := range d {
			e.update(dTrend[q], func(sum reg.Register) { e.VFMADD231PS(slope, d[q], sum) })
			e.VFMADD231PS(e.part(at(weights), q), d[q], products[q%2])
		}
		factor, trace := e.factor(input), e.inRegister(a.trace)
		for q := range d {
			e.VFMADD213PS(trace, factor, d[q])
		}
		e.VADDPS(products[1], products[0], products[0])
		e.moveWeights(a, weights, d)
		e.moveGain(a, input, step, products[0])
	})
	e.storeVector(dTrend, e.pointer("dTrend"))
	e.ret()
}

func (e *emitter) tabulate() {
	e.function("tabulate", "func(table []Vector, bias *Vector, inputs []Input, weights []Weights, trend *Vector)")
	table, input, weights, trend := e.base("table"), e.base("inputs"), e.base("weights"), e.pointer("trend")
	e.reserve(e.parts())
	bias := e.holdCopy(e.pointer("bias"))
	sum := make([]reg.VecVirtual, e.parts())
	for q := range sum {
		sum[q] = e.zero()
	}
	e.repeat("input", e.length("inputs"), func() {
		mean, slope := e.broadcast(field(input, "Input_Mean")), e.broadcast(field(input, "Input_Slope"))
		chained, factor := e.broadcast(field(input, "Input_Chained")), e.factor(input)
		for q := range sum {
			delta := e.vec()
			e.VMULPS(e.part(at(weights), q), factor, delta)
			e.VFMADD231PS(e.part(at(trend), q), slope, delta)
			e.VFMADD213PS(delta, chained, sum[q])
			e.VMOVUPS(sum[q], e.part(at(table), q))
			e.update(bias[q], func(b reg.Register) { e.VFNMADD231PS(mean, delta, b) })
		}
		e.advance(table, vectorSize)
		e.advance(input, inputSize)
		e.advance(weights, weightsSize)
	})
	e.storeVector(bias, e.pointer("bias"))
	e.ret()
}

func (e *emitter) blend() {
	e.function("blend", "func(mean, table []Vector, share float32)")
	mean, table := e.base("mean"), e.base("table")
	share := e.broadcast(e.Load(e.Param("share"), e.XMM()))
	e.repeat("row", e.length("mean"), func() {
		for q := range e.parts() {
			change := e.load(e.part(at(table), q))
			e.VSUBPS(e.part(at(mean), q), change, change)
			e.addProduct(e.part(at(mean), q), share, change)
		}
		e.advance(mean, vectorSize)
		e.advance(table, vectorSize)
	})
	e.ret()
}

package main

import (
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A value is an operand of an elementwise formula: one operand for each of
// the vectors that are in flight together.
type value func(i int) operand.Op

// bundle applies each instruction of a formula to several vectors in turn,
// so that one's latency hides behind the others.
type bundle struct {
	*emitter
	approximation
	width     int // vectors in flight
	variables int // registers for each of them
}

// variable returns the formula's nth register.
func (b bundle) variable(n int) value {
	return func(i int) operand.Op { return b.vec(i*b.variables + n) }
}

// constant returns the address of an element with the given bits.
func (b bundle) constant(bits uint64) operand.Mem {
	return b.words(fmt.Sprintf("x%0*x", 2*b.size, bits), b.size, bits)
}

// bits puts v in every lane of the last register, and returns that. It stays
// there until the next call.
func (b bundle) bits(v uint64) value {
	r := b.vec(b.registers - 1)
	b.VBROADCASTSD(b.constant(v), r)
	return func(int) operand.Op { return r }
}

// number is bits for a floating-point value.
func (b bundle) number(v float64) value { return b.bits(b.encode(v)) }

// set puts v in every lane of dst.
func (b bundle) set(v float64, dst value) { b.do(b.VMOVAPD, b.number(v), dst) }

// spill moves a value to the stack, so that more vectors can be in flight.
func (b bundle) spill(v value) value {
	slots := make([]operand.Op, b.width)
	for i := range slots {
		slots[i] = b.AllocLocal(b.bytes)
		b.VMOVUPD(v(i), slots[i])
	}
	return func(i int) operand.Op { return slots[i] }
}

func fixed(op operand.Op) value { return func(int) operand.Op { return op } }

// do emits an instruction, with its operands in the assembler's order.
func (b bundle) do(instruction func(...operand.Op), values ...value) {
	for i := range b.width {
		ops := make([]operand.Op, len(values))
		for j, v := range values {
			ops[j] = v(i)
		}
		instruction(ops...)
	}
}

// Predicates of VCMPPD, both false for NaN.
const (
	atLeast = 0x1d
	above   = 0x1e
)

// A condition holds in some lanes of each vector of a bundle.
type condition value

// compare returns where x relates to y by the predicate. It may keep that in
// spare.
func (b bundle) compare(x value, predicate uint8, y, spare value) condition {
	if b.isa == avx512 {
		spare = func(i int) operand.Op { return reg.Opmask.Lookup(reg.Index(2+i), reg.S64) }
	}
	b.do(b.VCMPPD, fixed(operand.U8(predicate)), y, x, spare)
	return condition(spare)
}

// where sets dst to yes where c holds, and to no elsewhere.
func (b bundle) where(c condition, yes, no, dst value) {
	for i := range b.width {
		if b.isa == avx512 {
			b.VBLENDMPD(yes(i), no(i), c(i), dst(i))
		} else {
			b.VBLENDVPD(c(i), yes(i), no(i), dst(i))
		}
	}
}

// horner sets dst to the polynomial in x with coefficients c, constant first.
func (b bundle) horner(c []float64, x, dst value) {
	b.set(c[len(c)-1], dst)
	for _, v := range slices.Backward(c[:len(c)-1]) {
		b.do(b.VFMADD213PD, b.number(v), x, dst)
	}
}

// mapping emits a kernel that replaces each element of z by a formula's value.
// The formula finds its argument in the first of its variables, and leaves its
// result there.
func (e *emitter) mapping(name string, variables int, formula func(bundle)) {
	e.function(name, "func(z []"+e.goType+")")
	z := e.Load(e.Param("z").Base(), e.GP64())
	n := e.GP64()
	e.Load(e.Param("z").Len(), n)
	apply := func(width int, partial bool) {
		for i := range width {
			e.loadVec(at(z).Offset(i*e.bytes), e.vec(i*variables), partial)
		}
		formula(bundle{e, approximations[e.precision], width, variables})
		for i := range width {
			e.storeVec(e.vec(i*variables), at(z).Offset(i*e.bytes), partial, e.vec(e.registers-1))
		}
		e.ADDQ(imm(width*e.bytes), z)
	}
	for _, width := range slices.Compact([]int{min((e.registers-1)/variables, 8), 3, 1}) {
		e.repeat(fmt.Sprint("by", width), n, width*e.lanes, func() { apply(width, false) })
	}
	e.JZ(to("done"))
	e.setMask(n)
	apply(1, true)
	e.Label("done")
	e.ret()
}

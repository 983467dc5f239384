package main

import (
	"fmt"
	"math"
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
	width int
}

// variables is the number of registers that a formula may use for a vector.
const variables = 5

// variable returns the formula's nth register.
func (b bundle) variable(n int) value {
	return func(i int) operand.Op { return b.vec(i*variables + n) }
}

// bits returns a constant with the given bits in every lane.
func (b bundle) bits(v uint64) value {
	m := b.words(fmt.Sprintf("x%016x", v), slices.Repeat([]uint64{v}, avx512.lanes)...)
	return func(int) operand.Op { return m }
}

// number returns a constant with v in every lane.
func (b bundle) number(v float64) value { return b.bits(math.Float64bits(v)) }

func literal(n uint8) value { return func(int) operand.Op { return operand.U8(n) } }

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

// Predicates of VCMPPD, all false for NaN.
const (
	atLeast = 0x1d
	above   = 0x1e
)

// where sets dst to yes where x relates to y by the predicate, and to no
// elsewhere. It may overwrite spare.
func (b bundle) where(x value, predicate uint8, y, yes, no, dst, spare value) {
	for i := range b.width {
		if b.isa == avx512 {
			b.VCMPPD(operand.U8(predicate), y(i), x(i), reg.K2)
			b.VBLENDMPD(yes(i), no(i), reg.K2, dst(i))
		} else {
			b.VCMPPD(operand.U8(predicate), y(i), x(i), spare(i))
			b.VBLENDVPD(spare(i), yes(i), no(i), dst(i))
		}
	}
}

// horner sets dst to the polynomial in x with coefficients c, constant first.
func (b bundle) horner(c []float64, x, dst value) {
	b.do(b.VMOVUPD, b.number(c[len(c)-1]), dst)
	for _, v := range slices.Backward(c[:len(c)-1]) {
		b.do(b.VFMADD213PD, b.number(v), x, dst)
	}
}

// mapping emits a kernel that replaces each element of z by a formula's value.
// The formula finds its argument in variable 0 and leaves its result there.
func (e *emitter) mapping(name string, formula func(bundle)) {
	e.function(name, "func(z []float64)")
	z := e.Load(e.Param("z").Base(), e.GP64())
	n := e.GP64()
	e.Load(e.Param("z").Len(), n)
	apply := func(width int, partial bool) {
		for i := range width {
			e.loadVec(at(z).Offset(i*e.bytes()), e.vec(i*variables), partial)
		}
		formula(bundle{e, width})
		for i := range width {
			e.storeVec(e.vec(i*variables), at(z).Offset(i*e.bytes()), partial, e.vec(1))
		}
		e.ADDQ(imm(width*e.bytes()), z)
	}
	for _, width := range []int{e.registers / variables, 1} {
		e.repeat(fmt.Sprint("by", width), n, width*e.lanes, func() { apply(width, false) })
	}
	e.JZ(to("done"))
	e.setMask(n)
	apply(1, true)
	e.Label("done")
	e.ret()
}

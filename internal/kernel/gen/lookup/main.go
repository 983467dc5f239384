// Command lookup writes the amd64 assembly of package lookup. Each kernel is
// described once and emitted for AVX2 and AVX-512.
package main

import (
	"go/token"
	"go/types"
	"log"
	"os"
	"strings"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// Sizes in bytes, and other constants of package lookup.
const (
	vectorSize = 256
	entrySize  = 8
	spanSize   = 16
	lookAhead  = 4
	epsilon    = 1e-14
	trace      = 1e-15
)

func main() {
	ctx := build.NewContext()
	ctx.ConstraintExpr("!noasm")
	for _, kernel := range []func(*emitter){
		(*emitter).activate, (*emitter).forward, (*emitter).dots, (*emitter).backward,
		(*emitter).descend, (*emitter).tabulate, (*emitter).blend, (*emitter).count,
	} {
		kernel(&emitter{Context: ctx, set: "avx2", bytes: 32})
		kernel(&emitter{Context: ctx, set: "avx512", bytes: 64})
	}
	if err := write("../../lookup/lookup_amd64.s", ctx); err != nil {
		log.Fatal(err)
	}
}

func write(path string, ctx *build.Context) error {
	file, err := ctx.Result()
	if err != nil {
		return err
	}
	file.Includes = append(file.Includes, "go_asm.h")
	if err := pass.Compile.Execute(file); err != nil {
		return err
	}
	text, err := printer.NewGoAsm(printer.Config{Name: "gen/lookup"}).Print(file)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o644)
}

// emitter appends the instructions of one set to a file.
type emitter struct {
	*build.Context
	set   string
	bytes int // in a register
	// stack is the next free place that reserve made.
	stack operand.Mem
}

func (e *emitter) avx512() bool { return e.bytes == 64 }

// parts returns the number of registers that hold a Vector.
func (e *emitter) parts() int { return vectorSize / e.bytes }

// function starts one set's code for a kernel. That for AVX2 comes first, and jumps to
// that for AVX-512 if an added last argument says so. The signature may name the types
// of package lookup, whose layouts come from go_asm.h.
func (e *emitter) function(name, signature string) {
	if e.avx512() {
		e.Label("avx512")
		return
	}
	pkg := types.NewPackage("lookup", "lookup")
	for _, typ := range []string{"Vector", "Entry", "span", "Input", "Weights", "Step"} {
		object := types.NewTypeName(token.NoPos, pkg, typ, nil)
		types.NewNamed(object, types.NewStruct(nil, nil), nil)
		pkg.Scope().Insert(object)
	}
	sig, err := gotypes.ParseSignatureInPackage(pkg, strings.TrimSuffix(signature, ")")+", avx512 bool)")
	if err != nil {
		log.Fatalf("%s: %v", name, err)
	}
	e.Function(name + "Vector")
	e.Signature(sig)
	wide := e.Load(e.Param("avx512"), e.GP8())
	e.TESTB(wide, wide)
	e.JNZ(operand.LabelRef("avx512"))
}

func (e *emitter) ret() {
	e.VZEROUPPER()
	e.RET()
}

// pointer, base and length return a new register that holds that part of an argument.
func (e *emitter) pointer(name string) reg.Register { return e.Load(e.Param(name), e.GP64()) }
func (e *emitter) base(name string) reg.Register    { return e.Load(e.Param(name).Base(), e.GP64()) }
func (e *emitter) length(name string) reg.Register  { return e.Load(e.Param(name).Len(), e.GP64()) }

// vec returns a new vector register of full width.
func (e *emitter) vec() reg.VecVirtual {
	if e.avx512() {
		return e.ZMM()
	}
	return e.YMM()
}

// zero returns a new register of zeros.
func (e *emitter) zero() reg.VecVirtual {
	v := e.vec()
	e.VXORPS(v, v, v)
	return v
}

// load returns a new register that holds what is at m.
func (e *emitter) load(m operand.Mem) reg.VecVirtual {
	v := e.vec()
	e.VMOVUPS(m, v)
	return v
}

// broadcast returns a new register that has the number at m in every lane.
func (e *emitter) broadcast(m operand.Op) reg.VecVirtual {
	v := e.vec()
	e.VBROADCASTSS(m, v)
	return v
}

// part addresses part q of the Vector at m.
func (e *emitter) part(m operand.Mem, q int) operand.Mem { return m.Offset(q * e.bytes) }

// sumLanes returns a register whose first lane is the sum of the lanes of v,
// which it overwrites.
func (e *emitter) sumLanes(v reg.VecVirtual) reg.Register {
	t := e.vec()
	if e.avx512() {
		e.VEXTRACTF64X4(operand.U8(1), v, t.AsY())
		e.VADDPS(t.AsY(), v.AsY(), v.AsY())
		e.VEXTRACTF32X4(operand.U8(1), v.AsY(), t.AsX())
	} else {
		e.VEXTRACTF128(operand.U8(1), v, t.AsX())
	}
	e.VADDPS(t.AsX(), v.AsX(), v.AsX())
	e.VUNPCKHPD(v.AsX(), v.AsX(), t.AsX())
	e.VADDPS(t.AsX(), v.AsX(), v.AsX())
	e.VMOVSHDUP(v.AsX(), t.AsX())
	e.VADDSS(t.AsX(), v.AsX(), v.AsX())
	return v.AsX()
}

// repeat emits a loop that runs body count times, and leaves count at 0.
func (e *emitter) repeat(label string, count reg.Register, body func()) {
	label = e.set + "_" + label
	e.TESTQ(count, count)
	e.JZ(operand.LabelRef(label + "_end"))
	e.Label(label)
	body()
	e.DECQ(count)
	e.JNZ(operand.LabelRef(label))
	e.Label(label + "_end")
}

// advance moves a pointer by a number of bytes.
func (e *emitter) advance(pointer reg.Register, bytes int) { e.ADDQ(operand.I32(bytes), pointer) }

func at(base reg.Register) operand.Mem { return operand.Mem{Base: base} }

// field addresses a field, such as Input_Mean, of the struct that p points to.
func field(p reg.Register, name string) operand.Mem {
	return operand.Mem{Symbol: operand.Symbol{Name: name}, Base: p}
}

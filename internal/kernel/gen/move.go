package main

import "github.com/mmcloughlin/avo/operand"

// transpose emits a copy of the transpose of src, which is 4×n with n a
// multiple of 4, into dst. Memory bounds it, so AVX2 serves both sets.
func transpose(e *emitter) {
	if e.isa != avx2 {
		return
	}
	e.function("transpose", "func(dst *float64, dstRow int, src *float64, srcRow, n int)")
	param := func(name string) operand.Op { return e.Load(e.Param(name), e.GP64()) }
	dst := e.rows(4, e.Load(e.Param("dst"), e.GP64()), e.stride(param("dstRow")))
	src := e.rows(4, e.Load(e.Param("src"), e.GP64()), e.stride(param("srcRow")))
	e.repeat("block", e.Load(e.Param("n"), e.GP64()), 4, func() {
		for half := range 2 {
			for i := range 2 {
				e.VMOVUPD(src.at(i).Offset(16*half), xmm(i))
				e.VINSERTF128(operand.U8(1), src.at(i+2).Offset(16*half), ymm(i), ymm(i))
			}
			e.VUNPCKLPD(ymm(1), ymm(0), ymm(2))
			e.VUNPCKHPD(ymm(1), ymm(0), ymm(3))
			e.VMOVUPD(ymm(2), dst.at(2*half))
			e.VMOVUPD(ymm(3), dst.at(2*half+1))
		}
		e.advance(src, imm(32))
		e.LEAQ(dst.at(0).Idx(dst.step, 4), dst.base[0])
	})
	e.ret()
}

//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

// Vector instructions that the assembler lacks, on two float64 lanes. The
// operands are register numbers in its order: Vd = Vn op Vm.
#define VECTOR(opcode, m, n, d) WORD $(opcode | (m)<<16 | (n)<<5 | (d))
#define VFSUB(m, n, d) VECTOR(0x4ee0d400, m, n, d)
#define VFMUL(m, n, d) VECTOR(0x6e60dc00, m, n, d)
#define VFDIV(m, n, d) VECTOR(0x6e60fc00, m, n, d)
#define VFMAX(m, n, d) VECTOR(0x4e60f400, m, n, d)
#define VFMIN(m, n, d) VECTOR(0x4ee0f400, m, n, d)

// A tile of the product has twelve columns. V0 to V5 hold a row of B or of C,
// V6 a factor, and the registers from V8 the sums, six for each row.
#define ROW0(step) step(V8, V9, V10, V11, V12, V13, 8)
#define ROWS(step) \
	ROW0(step);                             \
	step(V14, V15, V16, V17, V18, V19, 14); \
	step(V20, V21, V22, V23, V24, V25, 20); \
	step(V26, V27, V28, V29, V30, V31, 26)

#define CLEAR(s0, s1, s2, s3, s4, s5, n) \
	VMOVI $0, s0.B16; VMOVI $0, s1.B16; VMOVI $0, s2.B16; \
	VMOVI $0, s3.B16; VMOVI $0, s4.B16; VMOVI $0, s5.B16

#define LOAD(from, step) \
	ADD  $64, from, R17;                       \
	VLD1 (from), [V0.D2, V1.D2, V2.D2, V3.D2]; \
	VLD1 (R17), [V4.D2, V5.D2];                \
	ADD  step, from

#define MULADD(s0, s1, s2, s3, s4, s5) \
	VFMLA V0.D2, V6.D2, s0.D2; VFMLA V1.D2, V6.D2, s1.D2; VFMLA V2.D2, V6.D2, s2.D2; \
	VFMLA V3.D2, V6.D2, s3.D2; VFMLA V4.D2, V6.D2, s4.D2; VFMLA V5.D2, V6.D2, s5.D2

// TERM, ADDEND and STORE each move R16 to the next row of their matrix.
#define TERM(s0, s1, s2, s3, s4, s5, n) \
	VLD1R (R16), [V6.D2]; \
	ADD   R6, R16;        \
	MULADD(s0, s1, s2, s3, s4, s5)

#define SCALE(s0, s1, s2, s3, s4, s5, n) \
	VFMUL(6, n, n);     VFMUL(6, n+1, n+1); VFMUL(6, n+2, n+2); \
	VFMUL(6, n+3, n+3); VFMUL(6, n+4, n+4); VFMUL(6, n+5, n+5)

#define ADDEND(s0, s1, s2, s3, s4, s5, n) \
	LOAD(R16, R10); \
	MULADD(s0, s1, s2, s3, s4, s5)

#define STORE(s0, s1, s2, s3, s4, s5, n) \
	ADD  $64, R16, R17;                       \
	VST1 [s0.D2, s1.D2, s2.D2, s3.D2], (R16); \
	VST1 [s4.D2, s5.D2], (R17);               \
	ADD  R11, R16

#define STRIDE(field, r) MOVD field(R0), r; LSL $3, r

#define FACTOR(field) MOVD field(R0), R17; VDUP R17, V6.D2

// PRODUCT computes R1 tiles for the Product at R0, from rows of A, C and D at
// R2, R3 and R4. C is not read if β is zero.
#define PRODUCT(EACH) \
	MOVD Product_B(R0), R5;      \
	STRIDE(Product_ARow, R6);    \
	STRIDE(Product_ACol, R7);    \
	STRIDE(Product_BRow, R8);    \
	STRIDE(Product_BPanel, R9);  \
	STRIDE(Product_CRow, R10);   \
	STRIDE(Product_DRow, R11);   \
	MOVD Product_Beta(R0), R12;  \
	LSL  $1, R12;                \
tile:                                \
	EACH(CLEAR);                 \
	MOVD R2, R13;                \
	MOVD R5, R14;                \
	MOVD Product_K(R0), R15;     \
term:                                \
	LOAD(R14, R8);               \
	MOVD R13, R16;               \
	EACH(TERM);                  \
	ADD  R7, R13;                \
	SUB  $1, R15;                \
	CBNZ R15, term;              \
	FACTOR(Product_Alpha);       \
	EACH(SCALE);                 \
	CBZ  R12, store;             \
	FACTOR(Product_Beta);        \
	MOVD R3, R16;                \
	EACH(ADDEND);                \
store:                               \
	MOVD R4, R16;                \
	EACH(STORE);                 \
	ADD  $96, R3;                \
	ADD  $96, R4;                \
	ADD  R9, R5;                 \
	SUB  $1, R1;                 \
	CBNZ R1, tile

// func productStripNEON(p *Product, panels int, a, c, d *float64)
TEXT ·productStripNEON(SB), NOSPLIT, $0-40
	MOVD p+0(FP), R0
	MOVD panels+8(FP), R1
	MOVD a+16(FP), R2
	MOVD c+24(FP), R3
	MOVD d+32(FP), R4
	PRODUCT(ROWS)
	RET

// func productRowNEON(p *Product, panels int, a, c, d *float64)
TEXT ·productRowNEON(SB), NOSPLIT, $0-40
	MOVD p+0(FP), R0
	MOVD panels+8(FP), R1
	MOVD a+16(FP), R2
	MOVD c+24(FP), R3
	MOVD d+32(FP), R4
	PRODUCT(ROW0)
	RET

// The sigmoid is u/(u + u·exp(−z)), as on amd64, for two vectors at once.
// V0 and V1 hold z and then r, V2 and V3 the power of two, and V4 to V7 the
// steps of the polynomial. The registers from V10 hold sigmoidConstants.
#define HORNER(c, from0, from1, to0, to1) \
	VMOV  c.B16, to0.B16;          \
	VMOV  c.B16, to1.B16;          \
	VFMLS V0.D2, from0.D2, to0.D2; \
	VFMLS V1.D2, from1.D2, to1.D2

#define HORNER2(c, d) HORNER(c, V4, V5, V6, V7); HORNER(d, V6, V7, V4, V5)

// REDUCE clamps z, and splits exp(−z) into a power of two and exp(−r).
#define REDUCE(z, power, n, zi, poweri, ni) \
	VFMAX(10, zi, zi);            \
	VFMIN(11, zi, zi);            \
	VMOV  V12.B16, power.B16;     \
	VFMLS V13.D2, z.D2, power.D2; \
	VFSUB(12, poweri, ni);        \
	VSHL  $52, power.D2, power.D2; \
	VFMLA V14.D2, n.D2, z.D2;     \
	VFMLA V15.D2, n.D2, z.D2

#define SPLAT4(a, b, c, d) VLD4R.P 32(R2), [a.D2, b.D2, c.D2, d.D2]

// func sigmoidNEON(z []float64)
TEXT ·sigmoidNEON(SB), NOSPLIT, $0-24
	MOVD z_base+0(FP), R0
	MOVD z_len+8(FP), R1
	LSR  $2, R1
	CBZ  R1, done
	MOVD $·sigmoidConstants(SB), R2
	SPLAT4(V10, V11, V12, V13)
	SPLAT4(V14, V15, V16, V17)
	SPLAT4(V18, V19, V20, V21)
	SPLAT4(V22, V23, V24, V25)
	SPLAT4(V26, V27, V28, V29)

next:
	VLD1 (R0), [V0.D2, V1.D2]
	REDUCE(V0, V2, V4, 0, 2, 4)
	REDUCE(V1, V3, V5, 1, 3, 5)
	HORNER(V18, V17, V17, V4, V5)
	HORNER2(V19, V20)
	HORNER2(V21, V22)
	HORNER2(V23, V24)
	HORNER2(V25, V26)
	HORNER2(V27, V28)
	HORNER2(V29, V29)
	VMOV   V16.B16, V0.B16
	VMOV   V16.B16, V1.B16
	VFMLA  V2.D2, V4.D2, V0.D2
	VFMLA  V3.D2, V5.D2, V1.D2
	VFDIV(0, 16, 0)
	VFDIV(1, 16, 1)
	VST1.P [V0.D2, V1.D2], 32(R0)
	SUB    $1, R1
	CBNZ   R1, next

done:
	RET

#define CHAINS(s0, s1, s2, s3, s4, s5, n) MULADD(s0, s1, s2, s3, s4, s5)

// func peakNEON(n int)
TEXT ·peakNEON(SB), NOSPLIT, $0-8
	MOVD  n+0(FP), R0
	VMOVI $0, V6.B16
	CLEAR(V0, V1, V2, V3, V4, V5, 0)
	ROWS(CLEAR)

round:
	ROWS(CHAINS)
	SUB  $1, R0
	CBNZ R0, round
	RET

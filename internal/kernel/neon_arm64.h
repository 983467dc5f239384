// The NEON kernels of both precisions. The file that includes this one defines:
//
//	LANES     the arrangement of a vector: D2 or S4
//	SHIFT     log₂ of the bytes in an element
//	FRACTION  the bits after an element's binary point
//	MOVE      the instruction that loads an element's bits into a register
//	FIELD_*   the offsets in its Product

// Vector instructions that the assembler lacks, on all lanes. The
// operands are register numbers in its order: Vd = Vn op Vm.
#define VECTOR(opcode, m, n, d) WORD $(opcode | (SHIFT-2)<<22 | (m)<<16 | (n)<<5 | (d))
#define VFSUB(m, n, d) VECTOR(0x4ea0d400, m, n, d)
#define VFMUL(m, n, d) VECTOR(0x6e20dc00, m, n, d)
#define VFDIV(m, n, d) VECTOR(0x6e20fc00, m, n, d)
#define VFMAX(m, n, d) VECTOR(0x4e20f400, m, n, d)
#define VFMIN(m, n, d) VECTOR(0x4ea0f400, m, n, d)
#define VFADDP(m, n, d) VECTOR(0x6e20d400, m, n, d) // adds neighbouring lanes
#define VFNEG(n, d) VECTOR(0x6ea0f800, 0, n, d)

// A tile of the product is six vectors wide. V0 to V5 hold a row of B or of C,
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
	ADD  $64, from, R17;                                   \
	VLD1 (from), [V0.LANES, V1.LANES, V2.LANES, V3.LANES]; \
	VLD1 (R17), [V4.LANES, V5.LANES];                      \
	ADD  step, from

#define MULADD(s0, s1, s2, s3, s4, s5) \
	VFMLA V0.LANES, V6.LANES, s0.LANES; VFMLA V1.LANES, V6.LANES, s1.LANES; VFMLA V2.LANES, V6.LANES, s2.LANES; \
	VFMLA V3.LANES, V6.LANES, s3.LANES; VFMLA V4.LANES, V6.LANES, s4.LANES; VFMLA V5.LANES, V6.LANES, s5.LANES

// TERM, ADDEND and STORE each move R16 to the next row of their matrix.
#define TERM(s0, s1, s2, s3, s4, s5, n) \
	VLD1R (R16), [V6.LANES]; \
	ADD   R6, R16;           \
	MULADD(s0, s1, s2, s3, s4, s5)

#define SCALE(s0, s1, s2, s3, s4, s5, n) \
	VFMUL(6, n, n);     VFMUL(6, n+1, n+1); VFMUL(6, n+2, n+2); \
	VFMUL(6, n+3, n+3); VFMUL(6, n+4, n+4); VFMUL(6, n+5, n+5)

#define ADDEND(s0, s1, s2, s3, s4, s5, n) \
	LOAD(R16, R10); \
	MULADD(s0, s1, s2, s3, s4, s5)

#define STORE(s0, s1, s2, s3, s4, s5, n) \
	ADD  $64, R16, R17;                                   \
	VST1 [s0.LANES, s1.LANES, s2.LANES, s3.LANES], (R16); \
	VST1 [s4.LANES, s5.LANES], (R17);                     \
	ADD  R11, R16

#define STRIDE(field, r) MOVD field(R0), r; LSL $SHIFT, r

#define FACTOR(field) MOVE field(R0), R17; VDUP R17, V6.LANES

// PRODUCT computes R1 tiles for the Product at R0, from rows of A, C and D at
// R2, R3 and R4. C is not read if β is zero.
#define PRODUCT(EACH) \
	MOVD FIELD_B(R0), R5;       \
	STRIDE(FIELD_ARow, R6);     \
	STRIDE(FIELD_ACol, R7);     \
	STRIDE(FIELD_BRow, R8);     \
	STRIDE(FIELD_BPanel, R9);   \
	STRIDE(FIELD_CRow, R10);    \
	STRIDE(FIELD_DRow, R11);    \
	MOVE FIELD_Beta(R0), R12;   \
	LSL  $(65-(8<<SHIFT)), R12; \
tile:                               \
	EACH(CLEAR);                \
	MOVD R2, R13;               \
	MOVD R5, R14;               \
	MOVD FIELD_K(R0), R15;      \
term:                               \
	LOAD(R14, R8);              \
	MOVD R13, R16;              \
	EACH(TERM);                 \
	ADD  R7, R13;               \
	SUB  $1, R15;               \
	CBNZ R15, term;             \
	FACTOR(FIELD_Alpha);        \
	EACH(SCALE);                \
	CBZ  R12, store;            \
	FACTOR(FIELD_Beta);         \
	MOVD R3, R16;               \
	EACH(ADDEND);               \
store:                              \
	MOVD R4, R16;               \
	EACH(STORE);                \
	ADD  $96, R3;               \
	ADD  $96, R4;               \
	ADD  R9, R5;                \
	SUB  $1, R1;                \
	CBNZ R1, tile

// The exponential exp(−z) is computed for two vectors at once, times a power of two.
// V0 and V1 hold z and then r, V2 and V3 the power of two, and V4 to V7 the
// steps of the polynomial. The registers from V10 hold the constants.
#define HORNER(c, from0, from1, to0, to1) \
	VMOV  c.B16, to0.B16;                   \
	VMOV  c.B16, to1.B16;                   \
	VFMLS V0.LANES, from0.LANES, to0.LANES; \
	VFMLS V1.LANES, from1.LANES, to1.LANES

#define HORNER2(c, d) HORNER(c, V4, V5, V6, V7); HORNER(d, V6, V7, V4, V5)

// REDUCE clamps z, and splits exp(−z) into a power of two and exp(−r).
#define REDUCE(z, power, n, zi, poweri, ni) \
	VFMAX(10, zi, zi);                         \
	VFMIN(11, zi, zi);                         \
	VMOV  V12.B16, power.B16;                  \
	VFMLS V13.LANES, z.LANES, power.LANES;     \
	VFSUB(12, poweri, ni);                     \
	VSHL  $FRACTION, power.LANES, power.LANES; \
	VFMLA V14.LANES, n.LANES, z.LANES;         \
	VFMLA V15.LANES, n.LANES, z.LANES

#define SPLAT4(a, b, c, d) VLD4R.P (4<<SHIFT)(R2), [a.LANES, b.LANES, c.LANES, d.LANES]

// EXPONENTIAL maps the R1 elements at R0, with the constants at R2. START changes a
// vector of arguments. SERIES takes the polynomial on from its first step, in V4 and
// V5, and leaves its value there. FINISH makes the result from that and the power.
#define EXPONENTIAL(START, SERIES, FINISH) \
	LSR  $(5-SHIFT), R1;                 \
	CBZ  R1, done;                       \
	SPLAT4(V10, V11, V12, V13);          \
	SPLAT4(V14, V15, V16, V17);          \
	SPLAT4(V18, V19, V20, V21);          \
	SPLAT4(V22, V23, V24, V25);          \
	SPLAT4(V26, V27, V28, V29);          \
next:                                        \
	VLD1 (R0), [V0.LANES, V1.LANES];     \
	START(0);                            \
	START(1);                            \
	REDUCE(V0, V2, V4, 0, 2, 4);         \
	REDUCE(V1, V3, V5, 1, 3, 5);         \
	HORNER(V18, V17, V17, V4, V5);       \
	SERIES;                              \
	FINISH(V2, V4, V0, 0);               \
	FINISH(V3, V5, V1, 1);               \
	VST1.P [V0.LANES, V1.LANES], 32(R0); \
	SUB    $1, R1;                       \
	CBNZ   R1, next;                     \
done:

// The sigmoid is u/(u + u·exp(−z)), as on amd64.
#define UNCHANGED(z)
#define QUOTIENT(power, series, z, n) \
	VMOV  V16.B16, z.B16;                     \
	VFMLA power.LANES, series.LANES, z.LANES; \
	VFDIV(n, 16, n)
#define SIGMOID(SERIES) EXPONENTIAL(UNCHANGED, SERIES, QUOTIENT)

// The decay is u·(exp(z)/u), so that a subnormal result is rounded once.
#define NEGATE(z) VFNEG(z, z)
#define UNSCALE(power, series, z, n) VFMUL(n+2, n+4, n); VFMUL(16, n, n)
#define DECAY(SERIES) EXPONENTIAL(NEGATE, SERIES, UNSCALE)

// DOT leaves in the first lane of V16 the product of the elements at R0 and R1. Their
// number, in R2, is above 0 and fills a multiple of four vectors.
#define DOT \
	CLEAR(V16, V17, V18, V19, V20, V21, 16);                    \
next:                                                               \
	VLD1.P 64(R0), [V0.LANES, V1.LANES, V2.LANES, V3.LANES];    \
	VLD1.P 64(R1), [V4.LANES, V5.LANES, V6.LANES, V7.LANES];    \
	VFMLA  V0.LANES, V4.LANES, V16.LANES;                       \
	VFMLA  V1.LANES, V5.LANES, V17.LANES;                       \
	VFMLA  V2.LANES, V6.LANES, V18.LANES;                       \
	VFMLA  V3.LANES, V7.LANES, V19.LANES;                       \
	SUB    $(64>>SHIFT), R2;                                    \
	CBNZ   R2, next;                                            \
	VFADDP(17, 16, 16); VFADDP(19, 18, 18); VFADDP(18, 16, 16); \
	VFADDP(20, 16, 16); VFADDP(20, 16, 16)

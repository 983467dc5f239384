// The vector instructions of the NEON kernels, most of which the assembler lacks.
// Their operands are register numbers, in the assembler's order: the result is last.
// They work on four float32 lanes.

#define ENCODE(opcode, m, n, d) WORD $(opcode | (m)<<16 | (n)<<5 | (d))

#define FADD(m, n, d)    ENCODE(0x4e20d400, m, n, d) // d = n + m
#define FSUB(m, n, d)    ENCODE(0x4ea0d400, m, n, d) // d = n − m
#define FMUL(m, n, d)    ENCODE(0x6e20dc00, m, n, d) // d = n·m
#define FMLA(m, n, d)    ENCODE(0x4e20cc00, m, n, d) // d += n·m
#define FMAX(m, n, d)    ENCODE(0x4e20f400, m, n, d) // d = max(n, m), which keeps NaN
#define FMIN(m, n, d)    ENCODE(0x4ea0f400, m, n, d) // d = min(n, m), which keeps NaN
#define FADDP(m, n, d)   ENCODE(0x6e20d400, m, n, d) // d = the sums of neighbouring lanes of n, then of m
#define FCMGE(m, n, d)   ENCODE(0x6e20e400, m, n, d) // d = all ones where n ≥ m
#define FCMEQZ(n, d)     ENCODE(0x4ea0d800, 0, n, d) // d = all ones where n = 0
#define FNEG(n, d)       ENCODE(0x6ea0f800, 0, n, d) // d = −n
#define FRSQRTE(n, d)    ENCODE(0x6ea1d800, 0, n, d) // d = 1/√n, to 8 bits
#define FRSQRTS(m, n, d) ENCODE(0x4ea0fc00, m, n, d) // d = (3 − n·m)/2
#define FCVTL(n, d)      ENCODE(0x0e617800, 0, n, d) // d = the low half of n, in float64
#define FCVTL2(n, d)     ENCODE(0x4e617800, 0, n, d) // d = the high half of n, in float64
#define ANDNOT(m, n, d)  ENCODE(0x4e601c00, m, n, d) // d = n &^ m
#define NEGATIVE(n, d)   ENCODE(0x4ea0a800, 0, n, d) // d = all ones where n has its sign bit
#define ISUB(m, n, d)    ENCODE(0x6ea08400, m, n, d) // d = n − m, in integers
#define ISUM(n, d)       ENCODE(0x4eb1b800, 0, n, d) // d = the sum of n's lanes, in integers
#define CLEAR(d)         ENCODE(0x4f000400, 0, 0, d) // d = 0

// These multiply by one lane of a register, which is given as LANE(register, index).
#define LANE(m, i) ((m)<<16 | ((i)&1)<<21 | ((i)>>1)<<11)
#define FMULBY(lane, n, d) ENCODE(0x4f809000 | lane, 0, n, d) // d = n·lane
#define FMLABY(lane, n, d) ENCODE(0x4f801000 | lane, 0, n, d) // d += n·lane
#define FMLSBY(lane, n, d) ENCODE(0x4f805000 | lane, 0, n, d) // d −= n·lane

#define LOAD(at, base, a)  FMOVQ (at)(base), F(a)
#define STORE(a, at, base) FMOVQ F(a), (at)(base)

// These move two registers, which the assembler takes only by name, as (F0, F1).
#define LOAD2(at, base, pair)  FLDPQ (at)(base), pair
#define STORE2(pair, at, base) FSTPQ pair, (at)(base)

// SPLAT copies the first lane of a register to the others.
#define SPLAT(a) ENCODE(0x4e040400, 0, a, a)

// SUM_LANES leaves the sum of a register's lanes in all of them.
#define SUM_LANES(a) FADDP(a, a, a); FADDP(a, a, a)

#define VECTOR_SIZE (4*const_Width)

// Each kernel holds one Vector in registers 16 to 31. PAIRS does a step on each two
// of them, and gives it their offset in a Vector, their numbers and their names.
#define PAIRS(step) \
	step(0, 16, 17, (F16, F17));   \
	step(32, 18, 19, (F18, F19));  \
	step(64, 20, 21, (F20, F21));  \
	step(96, 22, 23, (F22, F23));  \
	step(128, 24, 25, (F24, F25)); \
	step(160, 26, 27, (F26, F27)); \
	step(192, 28, 29, (F28, F29)); \
	step(224, 30, 31, (F30, F31))

#define CLEAR_PAIR(at, a, b, pair) CLEAR(a); CLEAR(b)

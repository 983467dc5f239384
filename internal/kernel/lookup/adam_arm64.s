//go:build !noasm

// The NEON twins of the kernels in adam.go.

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

#define left    R0 // inputs or rows
#define input   R1
#define moments R2 // the Weights of the input
#define row     R3 // of the table
#define offset  R4 // the bias, or the derivative by it
#define shared  R5 // the trend, or the derivative by it
#define rates   R6 // the Step

// INPUT holds the first four fields of an Input, and PRODUCT its Scale·Gain.
#define INPUT   8
#define PRODUCT 9
#define SCALE   LANE(INPUT, Input_Scale/4)
#define SLOPE   LANE(INPUT, Input_Slope/4)
#define MEAN    LANE(INPUT, Input_Mean/4)
#define CHAINED LANE(INPUT, Input_Chained/4)
#define FACTOR  LANE(PRODUCT, 0)

#define LOAD_INPUT \
	LOAD(0, input, INPUT);               \
	FMOVS Input_Gain(input), F(PRODUCT); \
	FMULBY(SCALE, PRODUCT, PRODUCT)

// STEP holds the first four fields of a Step.
#define STEP  10
#define BETA1 LANE(STEP, Step_First/4)
#define BETA2 LANE(STEP, Step_Second/4)
#define SIZE  LANE(STEP, Step_Size/4)
#define KEEP  LANE(STEP, Step_Keep/4)

// These have one number in all lanes.
#define SHRINK       11
#define MINUS_SHRINK 12
#define EPSILON      13
#define TRACE        14
#define ZERO         15

// The registers of a step on four weights. T and U are temporary.
#define D      0
#define W      1
#define FIRST  2
#define SECOND 3
#define T      4
#define U      5
#define D_GAIN 6

// DIRECTION adds the gradient in D to its running sums in FIRST and SECOND, and leaves
// their ratio in D, or 0 if that is against the gradient. One step of Newton's method
// gives the root 16 bits.
#define DIRECTION \
	FADD(TRACE, D, D);             \
	FMULBY(BETA1, FIRST, FIRST);   \
	FMULBY(BETA2, SECOND, SECOND); \
	FADD(D, FIRST, FIRST);         \
	FADD(EPSILON, SECOND, SECOND); \
	FMLA(D, D, SECOND);            \
	FMUL(FIRST, D, D);             \
	FADD(EPSILON, D, D);           \
	NEGATIVE(D, D);                \
	ANDNOT(D, FIRST, D);           \
	FRSQRTE(SECOND, T);            \
	FMUL(T, T, U);                 \
	FRSQRTS(SECOND, U, U);         \
	FMUL(T, D, D);                 \
	FMUL(U, D, D)

// DERIVE leaves in D the derivative by four numbers of the input's δ. It clears
// their part of the row, and passes it on to the chain and the trend.
#define DERIVE(at, later) \
	LOAD(at, row, D);          \
	STORE(ZERO, at, row);      \
	FADD(later, D, D);         \
	FMULBY(CHAINED, D, later); \
	LOAD(at, offset, T);       \
	FMLSBY(MEAN, T, D);        \
	LOAD(at, shared, T);       \
	FMLABY(SLOPE, D, T);       \
	STORE(T, at, shared)

// MOVE takes a step on four weights, from the derivative in D.
#define MOVE(at) \
	LOAD(Weights_Value+at, moments, W);       \
	LOAD(Weights_first+at, moments, FIRST);   \
	LOAD(Weights_second+at, moments, SECOND); \
	FMLA(W, D, D_GAIN);                       \
	FMULBY(FACTOR, D, D);                     \
	DIRECTION;                                \
	FMLSBY(SIZE, D, W);                       \
	FMULBY(KEEP, W, W);                       \
	FMIN(SHRINK, W, T);                       \
	FMAX(MINUS_SHRINK, T, T);                 \
	FSUB(T, W, W);                            \
	STORE(W, Weights_Value+at, moments);      \
	STORE(FIRST, Weights_first+at, moments);  \
	STORE(SECOND, Weights_second+at, moments)

#define DESCEND(at, a, b, pair) DERIVE(at, a); MOVE(at); DERIVE(at+16, b); MOVE(at+16)

// TO_END moves a pointer past as many elements as there are inputs.
#define TO_END(pointer, size) MOVD $size, R7; MADD R7, pointer, left, pointer

// The held Vector is the sum of the later rows of the chain.
TEXT ·descendVector(SB), NOSPLIT, $0-97
	MOVD inputs_base+0(FP), input
	MOVD inputs_len+8(FP), left
	MOVD weights_base+24(FP), moments
	MOVD dTable_base+48(FP), row
	MOVD dBias+72(FP), offset
	MOVD dTrend+80(FP), shared
	MOVD step+88(FP), rates
	CBZ  left, done
	TO_END(input, Input__size)
	TO_END(moments, Weights__size)
	TO_END(row, VECTOR_SIZE)

	LOAD(0, rates, STEP)
	FMOVS Step_Shrink(rates), F(SHRINK)
	SPLAT(SHRINK)
	FNEG(SHRINK, MINUS_SHRINK)
	MOVD  $·stepConstants(SB), R7
	FMOVS (R7), F(EPSILON)
	FMOVS 4(R7), F(TRACE)
	SPLAT(EPSILON)
	SPLAT(TRACE)
	CLEAR(ZERO)
	PAIRS(CLEAR_PAIR)

nextInput:
	SUB $Input__size, input
	SUB $Weights__size, moments
	SUB $VECTOR_SIZE, row
	LOAD_INPUT
	CLEAR(D_GAIN)
	PAIRS(DESCEND)

	// The gain takes its step in the first lane.
	SUM_LANES(D_GAIN)
	FMULBY(SCALE, D_GAIN, D)
	FMOVS Input_first(input), F(FIRST)
	FMOVS Input_second(input), F(SECOND)
	DIRECTION
	FMOVS F(FIRST), Input_first(input)
	FMOVS F(SECOND), Input_second(input)
	FMOVS Input_Gain(input), F(W)
	FMOVS Step_GainSize(rates), F(T)
	FMOVS Step_GainKeep(rates), F(U)
	FMLSBY(LANE(T, 0), D, W)
	FMUL(U, W, W)
	FMOVS F(W), Input_Gain(input)

	SUB  $1, left
	CBNZ left, nextInput

done:
	RET

// TABULATE has the input's δ in registers 0 and 1.
#define TABULATE(at, a, b, pair) \
	LOAD2(Weights_Value+at, moments, (F0, F1));   \
	LOAD2(at, shared, (F2, F3));                  \
	LOAD2(at, offset, (F4, F5));                  \
	FMULBY(FACTOR, 0, 0); FMULBY(FACTOR, 1, 1);   \
	FMLABY(SLOPE, 2, 0); FMLABY(SLOPE, 3, 1);     \
	FMLSBY(MEAN, 0, 4); FMLSBY(MEAN, 1, 5);       \
	FMULBY(CHAINED, a, a); FMULBY(CHAINED, b, b); \
	FADD(0, a, a); FADD(1, b, b);                 \
	STORE2((F4, F5), at, offset);                 \
	STORE2(pair, at, row)

// The held Vector is the running sum of the chain.
TEXT ·tabulateVector(SB), NOSPLIT, $0-89
	MOVD table_base+0(FP), row
	MOVD bias+24(FP), offset
	MOVD inputs_base+32(FP), input
	MOVD inputs_len+40(FP), left
	MOVD weights_base+56(FP), moments
	MOVD trend+80(FP), shared
	CBZ  left, done
	PAIRS(CLEAR_PAIR)

nextInput:
	LOAD_INPUT
	PAIRS(TABULATE)
	ADD  $Input__size, input
	ADD  $Weights__size, moments
	ADD  $VECTOR_SIZE, row
	SUB  $1, left
	CBNZ left, nextInput

done:
	RET

#define average R1

#define BLEND(at, a, b, pair) \
	LOAD2(at, average, pair);                   \
	LOAD2(at, row, (F0, F1));                   \
	FSUB(a, 0, 0); FSUB(b, 1, 1);               \
	FMLABY(FACTOR, 0, a); FMLABY(FACTOR, 1, b); \
	STORE2(pair, at, average)

TEXT ·blendVector(SB), NOSPLIT, $0-53
	MOVD  mean_base+0(FP), average
	MOVD  mean_len+8(FP), left
	MOVD  table_base+24(FP), row
	FMOVS share+48(FP), F(PRODUCT)
	CBZ   left, done

nextRow:
	PAIRS(BLEND)
	ADD  $VECTOR_SIZE, average
	ADD  $VECTOR_SIZE, row
	SUB  $1, left
	CBNZ left, nextRow

done:
	RET

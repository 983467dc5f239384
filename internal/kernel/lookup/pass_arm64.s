//go:build !noasm

// The NEON twins of the kernels in pass.go and knots.go.

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

#define table   R0
#define hidden  R1
#define rows    R2 // left to do
#define list    R3 // of entries or of knots
#define spans   R4
#define next    R5 // the next entry or knot of a span
#define left    R6 // entries or knots of a span, or outputs
#define address R7 // of a row of the table
#define scores  R8
#define output  R9
#define dOutput R10

// Vector registers 0 to 5 are temporary.
#define ZERO   6
#define FACTOR 7
#define WEIGHT LANE(FACTOR, 0)

// NEXT_SPAN sets next and left from a span, in a list whose elements have 2^shift bytes.
#define NEXT_SPAN(shift) \
	LDP.P span__size(spans), (next, left); \
	SUB   next, left;                      \
	ADD   next<<shift, list, next

// EACH_ENTRY does a step on each pair of registers for each entry of a span, with
// address at the entry's row of the table, and its weight in WEIGHT.
#define EACH_ENTRY(step) \
	CBZ   left, entriesDone;             \
nextEntry:                                   \
	MOVWU Entry_Row(next), address;      \
	FMOVS Entry_Weight(next), F(FACTOR); \
	ADD   address<<8, table, address;    \
	ADD   $Entry__size, next;            \
	PAIRS(step);                         \
	SUB   $1, left;                      \
	CBNZ  left, nextEntry;               \
entriesDone:

#define LOAD_BIAS(at, a, b, pair) LOAD2(at, table, pair)
#define ADD_ROW(at, a, b, pair)   LOAD2(at, address, (F0, F1)); FMLABY(WEIGHT, 0, a); FMLABY(WEIGHT, 1, b)
#define RECTIFY(at, a, b, pair)   FMAX(ZERO, a, a); FMAX(ZERO, b, b)

// GATHER computes the outputs of the neurons for the entries of a span.
#define GATHER PAIRS(LOAD_BIAS); EACH_ENTRY(ADD_ROW); PAIRS(RECTIFY)

#define STORE_WIDE(at, a, b, pair) \
	FCVTL(a, 0); FCVTL2(a, 1); STORE2((F0, F1), 2*at, hidden); \
	FCVTL(b, 2); FCVTL2(b, 3); STORE2((F2, F3), 2*at+32, hidden)

TEXT ·activateVector(SB), NOSPLIT, $0-57
	MOVD dst+0(FP), hidden
	MOVD table_base+8(FP), table
	MOVD row_base+32(FP), next
	MOVD row_len+40(FP), left
	CLEAR(ZERO)
	GATHER
	PAIRS(STORE_WIDE)
	RET

#define STORE_HIDDEN(at, a, b, pair) STORE2(pair, at, hidden)

TEXT ·forwardVector(SB), NOSPLIT, $0-97
	MOVD hidden_base+0(FP), hidden
	MOVD hidden_len+8(FP), rows
	MOVD table_base+24(FP), table
	MOVD entries_base+48(FP), list
	MOVD spans_base+72(FP), spans
	CLEAR(ZERO)
	CBZ  rows, done

nextRow:
	MOVD (const_lookAhead*span__size)(spans), next
	ADD  next<<3, list, next
	PRFM (next), PLDL1KEEP
	PRFM 64(next), PLDL1KEEP
	PRFM 128(next), PLDL1KEEP
	PRFM 192(next), PLDL1KEEP
	NEXT_SPAN(3)
	GATHER
	PAIRS(STORE_HIDDEN)
	ADD  $VECTOR_SIZE, hidden
	SUB  $1, rows
	CBNZ rows, nextRow

done:
	RET

#define LOAD_HIDDEN(at, a, b, pair) LOAD2(at, hidden, pair)
#define ADD_PRODUCTS(at, a, b, pair) LOAD2(at, output, (F0, F1)); FMLA(0, a, 2); FMLA(1, b, 3)

TEXT ·dotsVector(SB), NOSPLIT, $0-73
	MOVD scores_base+0(FP), scores
	MOVD hidden_base+24(FP), hidden
	MOVD hidden_len+32(FP), rows
	CBZ  rows, done

nextRow:
	PAIRS(LOAD_HIDDEN)
	MOVD outputs_base+48(FP), output
	MOVD outputs_len+56(FP), left

nextOutput:
	CLEAR(2)
	CLEAR(3)
	PAIRS(ADD_PRODUCTS)
	FADD(3, 2, 2)
	SUM_LANES(2)
	FCVTSD  F2, F2
	FMOVD.P F2, 8(scores)
	ADD     $VECTOR_SIZE, output
	SUB     $1, left
	CBNZ    left, nextOutput

	ADD  $VECTOR_SIZE, hidden
	SUB  $1, rows
	CBNZ rows, nextRow

done:
	RET

// In the backward pass, the held Vector is the derivative by the pre-activations,
// and table is the table of derivatives.

// FROM_OUTPUT takes the derivative by a score, in WEIGHT, back through its output.
#define FROM_OUTPUT(at, a, b, pair) \
	LOAD2(at, output, (F0, F1));                \
	FMLABY(WEIGHT, 0, a); FMLABY(WEIGHT, 1, b); \
	LOAD2(at, hidden, (F2, F3));                \
	LOAD2(at, dOutput, (F4, F5));               \
	FMLABY(WEIGHT, 2, 4); FMLABY(WEIGHT, 3, 5); \
	STORE2((F4, F5), at, dOutput)

#define KEEP_FIRING(at, a, b, pair) \
	LOAD2(at, hidden, (F0, F1)); \
	FCMEQZ(0, 0); FCMEQZ(1, 1);  \
	ANDNOT(0, a, a); ANDNOT(1, b, b)

#define TO_BIAS(at, a, b, pair) \
	LOAD2(at, table, (F0, F1));   \
	FADD(a, 0, 0); FADD(b, 1, 1); \
	STORE2((F0, F1), at, table)

#define TO_ROW(at, a, b, pair) \
	LOAD2(at, address, (F0, F1));               \
	FMLABY(WEIGHT, a, 0); FMLABY(WEIGHT, b, 1); \
	STORE2((F0, F1), at, address)

#define kept        R11
#define firstHidden R12
#define firstSpan   R13

TEXT ·backwardVector(SB), NOSPLIT, $0-193
	MOVD dTable_base+0(FP), table
	MOVD dScores_base+48(FP), scores
	MOVD hidden_base+72(FP), firstHidden
	MOVD entries_base+120(FP), list
	MOVD spans_base+144(FP), firstSpan
	MOVD kept_base+168(FP), kept
	MOVD kept_len+176(FP), rows
	CBZ  rows, done

nextRow:
	MOVWU.P 4(kept), next
	ADD     next<<8, firstHidden, hidden
	ADD     next<<4, firstSpan, spans
	PAIRS(CLEAR_PAIR)
	MOVD dOutputs_base+24(FP), dOutput
	MOVD outputs_base+96(FP), output
	MOVD outputs_len+104(FP), left

nextOutput:
	FMOVS.P 4(scores), F(FACTOR)
	PAIRS(FROM_OUTPUT)
	ADD     $VECTOR_SIZE, output
	ADD     $VECTOR_SIZE, dOutput
	SUB     $1, left
	CBNZ    left, nextOutput

	PAIRS(KEEP_FIRING)
	PAIRS(TO_BIAS)
	NEXT_SPAN(3)
	EACH_ENTRY(TO_ROW)
	SUB  $1, rows
	CBNZ rows, nextRow

done:
	RET

#define counts R0
#define values R1
#define VALUE  4
#define TOTAL  5

// TALLY adds 1 to the lanes of TOTAL in which a knot is at most VALUE.
#define TALLY(knots) FCMGE(knots, VALUE, knots); ISUB(knots, TOTAL, TOTAL)

TEXT ·countVector(SB), NOSPLIT, $0-97
	MOVD counts_base+0(FP), counts
	MOVD values_base+24(FP), values
	MOVD values_len+32(FP), rows
	MOVD knots_base+48(FP), list
	MOVD spans_base+72(FP), spans
	CBZ  rows, done

nextList:
	NEXT_SPAN(2)
	FMOVS.P 4(values), F(VALUE)
	SPLAT(VALUE)
	CLEAR(TOTAL)
	CBZ     left, listDone

nextKnots:
	VLD1.P 64(next), [V0.S4, V1.S4, V2.S4, V3.S4]
	TALLY(0); TALLY(1); TALLY(2); TALLY(3)
	SUB    $const_knotLanes, left
	CBNZ   left, nextKnots

listDone:
	ISUM(TOTAL, TOTAL)
	FMOVS.P F(TOTAL), 4(counts)
	SUB     $1, rows
	CBNZ    rows, nextList

done:
	RET

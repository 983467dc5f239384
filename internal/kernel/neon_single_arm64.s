//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

#define LANES S4
#define SHIFT 2
#define FRACTION 23
#define MOVE MOVWU

#define FIELD_K singleProduct_K
#define FIELD_Alpha singleProduct_Alpha
#define FIELD_Beta singleProduct_Beta
#define FIELD_ARow singleProduct_ARow
#define FIELD_ACol singleProduct_ACol
#define FIELD_B singleProduct_B
#define FIELD_BRow singleProduct_BRow
#define FIELD_BPanel singleProduct_BPanel
#define FIELD_CRow singleProduct_CRow
#define FIELD_DRow singleProduct_DRow

#include "neon_arm64.h"

// func productStripSingleNEON(p *singleProduct, panels int, a, c, d *float32)
TEXT ·productStripSingleNEON(SB), NOSPLIT, $0-40
	MOVD p+0(FP), R0
	MOVD panels+8(FP), R1
	MOVD a+16(FP), R2
	MOVD c+24(FP), R3
	MOVD d+32(FP), R4
	PRODUCT(ROWS)
	RET

// func productRowSingleNEON(p *singleProduct, panels int, a, c, d *float32)
TEXT ·productRowSingleNEON(SB), NOSPLIT, $0-40
	MOVD p+0(FP), R0
	MOVD panels+8(FP), R1
	MOVD a+16(FP), R2
	MOVD c+24(FP), R3
	MOVD d+32(FP), R4
	PRODUCT(ROW0)
	RET

#define TERMS \
	HORNER2(V19, V20); HORNER2(V21, V22); HORNER2(V23, V23)

// func sigmoidSingleNEON(z []float32)
TEXT ·sigmoidSingleNEON(SB), NOSPLIT, $0-24
	MOVD z_base+0(FP), R0
	MOVD z_len+8(FP), R1
	MOVD $·singleSigmoidConstants(SB), R2
	SIGMOID(TERMS)
	RET

// func decaySingleNEON(z []float32)
TEXT ·decaySingleNEON(SB), NOSPLIT, $0-24
	MOVD z_base+0(FP), R0
	MOVD z_len+8(FP), R1
	MOVD $·singleDecayConstants(SB), R2
	DECAY(TERMS)
	RET

// func dotSingleNEON(x, y *float32, n int) float32
TEXT ·dotSingleNEON(SB), NOSPLIT, $0-28
	MOVD  x+0(FP), R0
	MOVD  y+8(FP), R1
	MOVD  n+16(FP), R2
	DOT
	FMOVS F16, ret+24(FP)
	RET

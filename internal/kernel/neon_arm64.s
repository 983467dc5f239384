//go:build !noasm

#include "go_asm.h"
#include "textflag.h"

#define LANES D2
#define SHIFT 3
#define FRACTION 52
#define MOVE MOVD

#define FIELD_K doubleProduct_K
#define FIELD_Alpha doubleProduct_Alpha
#define FIELD_Beta doubleProduct_Beta
#define FIELD_ARow doubleProduct_ARow
#define FIELD_ACol doubleProduct_ACol
#define FIELD_B doubleProduct_B
#define FIELD_BRow doubleProduct_BRow
#define FIELD_BPanel doubleProduct_BPanel
#define FIELD_CRow doubleProduct_CRow
#define FIELD_DRow doubleProduct_DRow

#include "neon_arm64.h"

// func productStripNEON(p *doubleProduct, panels int, a, c, d *float64)
TEXT ·productStripNEON(SB), NOSPLIT, $0-40
	MOVD p+0(FP), R0
	MOVD panels+8(FP), R1
	MOVD a+16(FP), R2
	MOVD c+24(FP), R3
	MOVD d+32(FP), R4
	PRODUCT(ROWS)
	RET

// func productRowNEON(p *doubleProduct, panels int, a, c, d *float64)
TEXT ·productRowNEON(SB), NOSPLIT, $0-40
	MOVD p+0(FP), R0
	MOVD panels+8(FP), R1
	MOVD a+16(FP), R2
	MOVD c+24(FP), R3
	MOVD d+32(FP), R4
	PRODUCT(ROW0)
	RET

#define TERMS \
	HORNER2(V19, V20); HORNER2(V21, V22); HORNER2(V23, V24); \
	HORNER2(V25, V26); HORNER2(V27, V28); HORNER2(V29, V29)

// func sigmoidNEON(z []float64)
TEXT ·sigmoidNEON(SB), NOSPLIT, $0-24
	MOVD z_base+0(FP), R0
	MOVD z_len+8(FP), R1
	MOVD $·sigmoidConstants(SB), R2
	SIGMOID(TERMS)
	RET

// func decayNEON(z []float64)
TEXT ·decayNEON(SB), NOSPLIT, $0-24
	MOVD z_base+0(FP), R0
	MOVD z_len+8(FP), R1
	MOVD $·decayConstants(SB), R2
	DECAY(TERMS)
	RET

// func dotNEON(x, y *float64, n int) float64
TEXT ·dotNEON(SB), NOSPLIT, $0-32
	MOVD  x+0(FP), R0
	MOVD  y+8(FP), R1
	MOVD  n+16(FP), R2
	DOT
	FMOVD F16, ret+24(FP)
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

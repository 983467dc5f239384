//go:build !openblas

package lapack

var active backend = native{}

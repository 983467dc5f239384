// Package lapack provides fast dense BLAS and LAPACK routines on gonum's
// row-major blas64 types, without cgo.
//
// The routines are blocked and threaded, and run on vector kernels that are
// chosen for the processor at start-up; see [Backend]. They are safe for
// concurrent use, and their results do not depend on GOMAXPROCS.
//
// A bad shape, stride or flag is an error, and leaves the operands unchanged.
// Matrices may be empty. An output must not overlap another operand.
package lapack

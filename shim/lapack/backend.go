package lapack

import "github.com/golearnelm/elm/internal/kernel"

// Backend names the code that does the arithmetic: "avx512", "avx2", "neon" or
// "portable" for this module's kernels, or "openblas" in a build with that tag.
func Backend() string { return active.name() }

// A backend does the four operations from which the others are built. Each
// method is documented at the function of the same name, which has already
// dealt with empty operands and with an alpha of zero.
type backend interface {
	name() string
	gemm(alpha float64, a, b view, beta float64, c view) // c is row-major
	syrk(alpha float64, a view, beta float64, c view)
	trsm(t triangle, b view)
	potrf(a view) int
}

// native is the back end on package kernel.
type native struct{}

func (native) name() string { return kernel.Active().String() }

package lapack

import "github.com/golearnelm/elm/internal/kernel"

// Backend names the code that does the arithmetic: "avx512", "avx2", "neon" or
// "portable".
func Backend() string { return kernel.Active().String() }

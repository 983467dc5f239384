//go:build noasm || !amd64

package kernel

func detect() []Set                      { return nil }
func productStrip(p *Product, i, m int)  { productGo(p, i, m) }
func dotsStrip(p *Product, i, m int)     { dotsGo(p, i, m) }
func transpose(dst, src View)            { transposeGo(dst, src) }
func applyVector(Func, []float64) bool   { return false }
func multiplyAdd(rounds int) (flops int) { return multiplyAddGo(rounds) }

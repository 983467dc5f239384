//go:build noasm || !(amd64 || arm64)

package kernel

func detect() []Set                      { return nil }
func productStrip(p *Product, i, m int)  { productGo(p, i, m, 0) }
func dotsStrip(p *Product, i, m int)     { dotsGo(p, i, m) }
func solveStrip(s *substitution)         { solveGo(s) }
func move(dst, src View)                 { moveGo(dst, src) }
func applyVector(Func, []float64) bool   { return false }
func multiplyAdd(rounds int) (flops int) { return multiplyAddGo(rounds) }

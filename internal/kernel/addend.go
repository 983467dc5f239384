//go:build (amd64 || arm64) && !noasm

package kernel

// addend returns the address of row i of C, or nil if C is not to be read.
func (p *Product) addend(i int) *float64 {
	if p.Beta == 0 {
		return nil
	}
	return &p.C[i*p.CRow]
}

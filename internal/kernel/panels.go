package kernel

// Panels is a matrix in the layout that Product.Run reads fastest: cut into
// panels of PanelWidth columns, each of which is contiguous and row-major.
type Panels struct {
	Rows, Cols int
	width      int
	data       []float64
}

// PanelsLen returns the storage that a rows×cols matrix needs as Panels.
func PanelsLen(rows, cols int) int { return rows * Blocks(cols, PanelWidth()) * PanelWidth() }

// NewPanels lays a rows×cols matrix over data, which has PanelsLen elements.
func NewPanels(rows, cols int, data []float64) Panels {
	return Panels{Rows: rows, Cols: cols, width: PanelWidth(), data: data}
}

// From returns the columns from j to the end of j's panel.
func (p Panels) From(j int) View {
	if p.Rows == 0 {
		return View{RowStep: p.width, ColStep: 1}
	}
	offset := j % p.width
	cols := min(p.width-offset, p.Cols-j)
	return View{p.Rows, cols, p.width, 1, p.data[(j-offset)*p.Rows+offset:]}
}

// Pack copies src, which has the same shape, into p.
func (p Panels) Pack(src View) {
	for j := 0; j < p.Cols && p.Rows > 0; j += p.width {
		p.From(j).Copy(src.ColRange(j, p.width))
	}
}

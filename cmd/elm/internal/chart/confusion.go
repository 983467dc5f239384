package chart

import (
	"cmp"
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Confusion draws counts with a row for each actual class and a column for each
// predicted one. A cell's shade is its share of its row.
func Confusion(title string, labels []string, counts [][]float64) *Figure {
	const mostLabels = 50
	n := len(labels)
	p := newPlot(title, "predicted", "actual")
	p.Add(cells(counts))
	var across, down plot.ConstantTicks
	var widest vg.Length
	for k := 0; k < n; k += (n + mostLabels - 1) / mostLabels {
		label := shorten(labels[k])
		across = append(across, plot.Tick{Value: float64(k) + 0.5, Label: label})
		down = append(down, plot.Tick{Value: float64(n-k) - 0.5, Label: label})
		widest = max(widest, p.X.Tick.Label.Width(label))
	}
	p.X.Tick.Marker, p.Y.Tick.Marker = across, down
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Min, axis.Max, axis.Width, axis.Tick.Length, axis.Tick.Width = 0, float64(n), 0, 0, 0
	}

	side := vg.Length(min(max(36*n, 260), 720))
	f := &Figure{[]*plot.Plot{p}, side + widest + 50, side + 80}
	if widest > 0.9*side/vg.Length(len(across)) {
		label := &p.X.Tick.Label
		label.Rotation, label.XAlign, label.YAlign = math.Pi/4, text.XRight, text.YCenter
		f.height += widest * math.Sqrt2 / 2
	}
	return f
}

// cells is the plotter of a confusion matrix.
type cells [][]float64

func (counts cells) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	n := float64(len(counts))
	for i, row := range counts {
		total := cmp.Or(floats.Sum(row), 1)
		for j, count := range row {
			if count == 0 && n > 30 {
				continue
			}
			left, right, top, bottom := x(float64(j)), x(float64(j+1)), y(n-float64(i)), y(n-float64(i+1))
			gap := (right - left) / 50
			depth := math.Sqrt(count / total) // so that rare errors show
			c.SetColor(shade(depth))
			c.Fill(vg.Rectangle{Min: vg.Point{X: left + gap, Y: bottom + gap}, Max: vg.Point{X: right - gap, Y: top - gap}}.Path())

			label := Count(count)
			style := centred(min(11, 1.5*(right-left)/vg.Length(max(len(label), 2))), color.Black)
			if depth > 0.6 {
				style.Color = color.White
			}
			if count > 0 && style.Font.Size >= 5 {
				c.FillText(style, vg.Point{X: (left + right) / 2, Y: (top + bottom) / 2}, label)
			}
		}
	}
}

// Count returns a number of rows or a sum of their weights, to a whole number or four digits.
func Count(count float64) string {
	if count >= 1000 && count < 1e15 {
		return strconv.FormatFloat(count, 'f', 0, 64)
	}
	return strconv.FormatFloat(count, 'g', 4, 64)
}

// shade goes from nearly white at 0 to blue at 1.
func shade(depth float64) color.Color {
	mix := func(full uint8) uint8 { return uint8(246 + depth*(float64(full)-246)) }
	return color.NRGBA{mix(blue.R), mix(blue.G), mix(blue.B), 0xff}
}

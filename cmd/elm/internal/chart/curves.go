package chart

import (
	"image/color"
	"math"
	"strconv"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Path draws a score against the number of neurons, and marks the chosen point
// with a caption.
func Path(neurons, scores []float64, chosen int, score, caption string) (*Figure, error) {
	points := make(plotter.XYs, len(neurons))
	for i := range points {
		points[i] = plotter.XY{X: neurons[i], Y: scores[i]}
	}
	line, dots, err := plotter.NewLinePoints(points)
	if err != nil {
		return nil, err
	}
	line.Color, line.Width = blue, 1.5
	dots.GlyphStyle = draw.GlyphStyle{Color: blue, Radius: 2.5, Shape: draw.CircleGlyph{}}
	mark := &plotter.Scatter{XYs: points[chosen : chosen+1], GlyphStyle: draw.GlyphStyle{Color: orange, Radius: 5, Shape: draw.CircleGlyph{}}}

	p := newGriddedPlot("Validation score along the pruning path", "surviving neurons", score)
	p.Add(line, dots, mark, note{points[chosen], caption, scores[len(scores)-1] < scores[0]})
	p.X.Min, p.X.Tick.Marker, p.Y.Tick.Marker = 0, roundTicks{whole: true}, roundTicks{}
	widen(&p.Y)
	return &Figure{[]*plot.Plot{p}, 480, 300}, nil
}

// A note is text beside a point, on the side that a curve has come from.
type note struct {
	plotter.XY
	text  string
	above bool
}

func (n note) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	style := centred(11, orange)
	half := style.Width(n.text) / 2
	at := vg.Point{X: min(x(n.X)+half, c.Max.X-half), Y: y(n.Y) - 18}
	if n.above {
		at.Y = y(n.Y) + 18
	}
	c.FillText(style, at, n.text)
}

// Descent draws the errors after each step. There may be none on held-out rows.
func Descent(training, heldOut []float64) (*Figure, error) {
	p := newGriddedPlot("Error during the descent", "step", "mean squared error of the scaled targets")
	for _, curve := range []struct {
		name   string
		losses []float64
		color  color.Color
	}{{"training rows", training, blue}, {"held-out rows", heldOut, orange}} {
		const most = 2000
		var points plotter.XYs
		for step := 0; step < len(curve.losses); step += 1 + step/most {
			points = append(points, plotter.XY{X: float64(step), Y: curve.losses[step]})
		}
		line, err := plotter.NewLine(points)
		if err != nil {
			return nil, err
		}
		if line.Color, line.Width = curve.color, 1.5; len(points) > 0 {
			p.Add(line)
			p.Legend.Add(curve.name, line)
		}
	}
	p.Legend.Top, p.Y.Min, p.X.Tick.Marker, p.Y.Tick.Marker = true, 0, roundTicks{whole: true}, roundTicks{}
	return &Figure{[]*plot.Plot{p}, 480, 300}, nil
}

// A Panel is the actual and the predicted values of one target.
type Panel struct {
	Title string
	Pairs [][2]float64
}

// Agreement draws predicted against actual values, for the first 16 targets.
func Agreement(panels []Panel) (*Figure, error) {
	f := &Figure{width: 380, height: 380}
	for _, panel := range panels[:min(len(panels), 16)] {
		points := make(plotter.XYs, len(panel.Pairs))
		for i, pair := range panel.Pairs {
			points[i] = plotter.XY{X: pair[0], Y: pair[1]}
		}
		dots, err := plotter.NewScatter(points)
		if err != nil {
			return nil, err
		}
		ink := blue
		ink.A = uint8(max(255/math.Pow(float64(len(points)), 0.15), 50)) // paler in a crowd
		dots.GlyphStyle = draw.GlyphStyle{Color: ink, Radius: 2, Shape: draw.CircleGlyph{}}
		diagonal := plotter.NewFunction(func(x float64) float64 { return x })
		diagonal.Color = orange

		p := newGriddedPlot(panel.Title, "actual", "predicted")
		p.Add(dots, diagonal)
		p.X.Min, p.X.Max = min(p.X.Min, p.Y.Min), max(p.X.Max, p.Y.Max)
		widen(&p.X)
		p.Y.Min, p.Y.Max, p.X.Tick.Marker, p.Y.Tick.Marker = p.X.Min, p.X.Max, roundTicks{}, roundTicks{}
		f.plots = append(f.plots, p)
	}
	return f, nil
}

// roundTicks marks about six multiples of 1, 2 or 5 times a power of ten, where
// gonum's own choice is often just three, at odd steps.
type roundTicks struct{ whole bool }

func (r roundTicks) Ticks(lo, hi float64) (ticks []plot.Tick) {
	const most = 8
	least := (hi - lo) / most
	if r.whole {
		least = max(least, 1)
	}
	power := math.Pow(10, math.Floor(math.Log10(least)))
	step := power
	for _, factor := range []float64{2, 5, 10} {
		if step < least {
			step = factor * power
		}
	}
	for i := range most + 1 {
		if v := (math.Ceil(lo/step) + float64(i)) * step; v <= hi {
			ticks = append(ticks, plot.Tick{Value: v, Label: strconv.FormatFloat(v, 'g', 10, 64)})
		}
	}
	return ticks
}

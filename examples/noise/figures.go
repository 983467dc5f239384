package main

import (
	"bytes"
	"fmt"
	"image/color"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

const (
	curvesFile = "noise-curves.png"
	trialsFile = "noise-trials.png"

	// curvesNoise is the noise amplitude in the paper's Figure 1.
	curvesNoise = 0.2
)

// styles tell the paper's methods apart, by colour and by shape.
var styles = [paperMethods]draw.GlyphStyle{
	{Color: color.RGBA{R: 0xd5, G: 0x5e, A: 0xff}, Radius: 2.5, Shape: draw.BoxGlyph{}},
	{Color: color.RGBA{G: 0x72, B: 0xb2, A: 0xff}, Radius: 2.5, Shape: draw.CircleGlyph{}},
	{Color: color.RGBA{G: 0x9e, B: 0x73, A: 0xff}, Radius: 3, Shape: draw.PyramidGlyph{}},
}

// XY implements plotter.XYer.
func (p points) XY(i int) (x, y float64) { return p.x[i], p.y[i] }

// Len implements plotter.XYer.
func (p points) Len() int { return len(p.x) }

// drawFigures writes the paper's figures into a directory, given the results on
// the first set.
func drawFigures(dir string, results []result, seed uint64) error {
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	s := sets[0]
	s.noise = curvesNoise
	p := newProblem(s, centred, rand.New(rand.NewPCG(seed, 0)))
	panels := make([]*plot.Plot, paperMethods)
	for i := range panels {
		var err error
		if panels[i], err = curvePlot(p, i); err != nil {
			return err
		}
	}
	if err := save(filepath.Join(dir, curvesFile), panels...); err != nil {
		return err
	}
	trials, err := trialsPlot(results)
	if err != nil {
		return err
	}
	return save(filepath.Join(dir, trialsFile), trials)
}

// curvePlot is a panel of Figure 1: the fit of the method at the given index.
func curvePlot(p problem, method int) (*plot.Plot, error) {
	model, err := methods[method].fit(p)
	if err != nil {
		return nil, err
	}
	clean := sample(p.curve.at, 400, nil)
	y, err := predict(model, clean.x)
	if err != nil {
		return nil, err
	}
	fitted, err := plotter.NewLine(points{clean.x, y})
	if err != nil {
		return nil, err
	}
	truth, err := plotter.NewLine(clean)
	if err != nil {
		return nil, err
	}
	noisy, err := plotter.NewScatter(p.train)
	if err != nil {
		return nil, err
	}
	fitted.Color, fitted.Width = styles[method].Color, 2
	truth.Dashes = []vg.Length{4, 3}
	noisy.GlyphStyle = draw.GlyphStyle{Color: color.Gray{Y: 0xa0}, Radius: 1.5, Shape: draw.CircleGlyph{}}

	panel := newPlot(methods[method].name, "x", "y")
	panel.Add(noisy, fitted, truth)
	panel.Legend.Add("fit", fitted)
	panel.Legend.Add("clean curve", truth)
	// All panels share one scale, with room at the top for the legend.
	low, high := slices.Min(p.train.y), slices.Max(p.train.y)
	panel.Y.Min, panel.Y.Max = low-0.05*(high-low), high+0.2*(high-low)
	return panel, nil
}

// trialsPlot is Figure 2: the test RMSE of each trial.
func trialsPlot(results []result) (*plot.Plot, error) {
	figure := newPlot(fmt.Sprintf("Test RMSE on %s", sets[0].name), "Trial", "RMSE")
	for i, style := range styles {
		errors := points{y: results[i].rmse}
		for trial := range errors.y {
			errors.x = append(errors.x, float64(trial+1))
		}
		line, marks, err := plotter.NewLinePoints(errors)
		if err != nil {
			return nil, err
		}
		line.Color, marks.GlyphStyle = style.Color, style
		figure.Add(line, marks)
		figure.Legend.Add(methods[i].name, line, marks)
	}
	figure.Y.Min, figure.Y.Max = 0, 1.1*figure.Y.Max
	return figure, nil
}

func newPlot(title, x, y string) *plot.Plot {
	p := plot.New()
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = title, x, y
	p.Legend.Top = true
	return p
}

// save writes plots side by side into a PNG file.
func save(path string, plots ...*plot.Plot) error {
	canvas := vgimg.NewWith(vgimg.UseWH(10*vg.Inch, 3.5*vg.Inch), vgimg.UseDPI(120))
	const pad = 8
	tiles := draw.Tiles{Rows: 1, Cols: len(plots), PadX: 2 * pad, PadTop: pad, PadBottom: pad, PadLeft: pad, PadRight: pad}
	for i, p := range plots {
		p.Draw(tiles.At(draw.New(canvas), i, 0))
	}
	var file bytes.Buffer
	if _, err := (vgimg.PngCanvas{Canvas: canvas}).WriteTo(&file); err != nil {
		return err
	}
	return os.WriteFile(path, file.Bytes(), 0o644)
}

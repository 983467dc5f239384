package chart

import (
	"fmt"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/golearnelm/elm/internal/assess/metric"
)

// palette has colours that differ for most colour-blind readers too.
var palette = []color.Color{
	blue, orange, color.NRGBA{0x00, 0x9e, 0x73, 0xff}, color.NRGBA{0xcc, 0x79, 0xa7, 0xff},
	color.NRGBA{0x56, 0xb4, 0xe9, 0xff}, color.NRGBA{0xe6, 0xb8, 0x00, 0xff}, color.Black, color.NRGBA{0x7b, 0x3f, 0xa0, 0xff},
}

// MostCurves is the number of classes that Probabilities can tell apart.
const MostCurves = 8

// Probabilities draws the ROC, precision-recall and calibration curves of up to
// MostCurves rankings. The labels are those of all classes.
func Probabilities(labels []string, rankings []metric.Ranking, all metric.Figures) *Figure {
	roc := newUnitPlot(fmt.Sprintf("ROC: AUC %.3f", all.AUC), "false positive rate", "true positive rate")
	precision := newUnitPlot(fmt.Sprintf("Precision-recall: average precision %.3f", all.AveragePrecision), "recall", "precision")
	calibration := newUnitPlot(fmt.Sprintf("Calibration: Brier score %.3g", all.Brier), "predicted probability", "observed share")
	diagonal := dashed(plotter.XY{}, plotter.XY{X: 1, Y: 1})
	roc.Add(diagonal)
	calibration.Add(diagonal)
	calibration.Legend.Top, calibration.Legend.Left = true, true
	calibration.Legend.Add("perfect", diagonal)

	for k, r := range rankings {
		style := draw.LineStyle{Color: palette[k], Width: 1.5}
		rates, precisions := plotter.XYs{{}}, plotter.XYs{}
		for _, point := range r.Curve() {
			rates = append(rates, plotter.XY{X: point.FalsePositiveRate, Y: point.Recall})
			if len(precisions) == 0 {
				precisions = append(precisions, plotter.XY{Y: point.Precision})
			}
			precisions = append(precisions, plotter.XY{X: point.Recall, Y: point.Precision})
		}
		line := &plotter.Line{XYs: rates, LineStyle: style}
		roc.Add(line)
		roc.Legend.Add(shorten(labels[r.Class]), line)
		precision.Add(&plotter.Line{XYs: precisions, LineStyle: style, StepStyle: plotter.PreStep})
		calibration.Add(reliability(r.Calibration(), style)...)
	}
	roc.Legend.Add("chance", diagonal)
	if len(rankings) == 1 {
		share := rankings[0].Prevalence()
		precision.Add(dashed(plotter.XY{Y: share}, plotter.XY{X: 1, Y: share}))
	}
	return &Figure{[]*plot.Plot{roc, precision, calibration}, 320, 320}
}

// reliability joins the bins, each with a dot that grows with its rows.
func reliability(bins []metric.Bin, style draw.LineStyle) []plot.Plotter {
	points := make(plotter.XYs, len(bins))
	for i, b := range bins {
		points[i] = plotter.XY{X: b.Predicted, Y: b.Observed}
	}
	style.Width = 1
	dots := &plotter.Scatter{XYs: points, GlyphStyleFunc: func(i int) draw.GlyphStyle {
		digits := len(fmt.Sprint(bins[i].Rows))
		return draw.GlyphStyle{Color: style.Color, Radius: 0.5 + vg.Length(min(digits, 4)), Shape: draw.CircleGlyph{}}
	}}
	return []plot.Plotter{&plotter.Line{XYs: points, LineStyle: style}, dots}
}

// newUnitPlot returns a plot whose axes go a little beyond 0 and 1.
func newUnitPlot(title, x, y string) *plot.Plot {
	p := newGriddedPlot(title, x, y)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Min, axis.Max, axis.Tick.Marker = -0.02, 1.02, roundTicks{}
	}
	return p
}

func dashed(from, to plotter.XY) *plotter.Line {
	return &plotter.Line{XYs: plotter.XYs{from, to}, LineStyle: draw.LineStyle{Color: grey, Width: 1, Dashes: []vg.Length{4, 3}}}
}

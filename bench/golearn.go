//go:build cgo

package main

import (
	"fmt"
	"strconv"

	"github.com/sjwhitworth/golearn/base"
	"github.com/sjwhitworth/golearn/ensemble"
	"github.com/sjwhitworth/golearn/knn"

	"github.com/golearnelm/elm/bench/experiment"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/internal/data/dense"
)

// golearn's classifiers cannot be cancelled, so the size of their task bounds
// their time.
var rivalRows = 1000

const (
	trees        = 30
	treeFeatures = 16
	neighbours   = 5
)

func (b *bench) golearn() error {
	experiment.Heading(b.w, "golearn's classifiers", fmt.Sprintf(
		"One run of each on at most %d training and %[1]d test rows, evenly spaced and scaled to [−1, 1].\n"+
			"Our times include tuning. The forest has %d trees of up to %d features and takes no seed; KNN has k = %d.",
		rivalRows, trees, treeFeatures, neighbours))
	table := experiment.NewTable(b.w, "Set | Classifier | Accuracy, % | Fit, ms | Predict, ms")
	for _, s := range b.sets {
		n, err := unpack(b.ridge(s), s)
		if err != nil {
			return err
		}
		if s.Train, err = n.excerpt(n.train); err != nil {
			return err
		}
		if s.Test, err = n.excerpt(n.test); err != nil {
			return err
		}
		ridge, pruned := golearnelm.NewELM(), golearnelm.NewGRELM()
		ridge.Neurons, pruned.Neurons = b.neurons, b.neurons
		for _, rival := range []struct {
			name string
			experiment.Learner
		}{
			{"default ELM", ridge},
			{"default GR-ELM", pruned},
			{"random forest", ensemble.NewRandomForest(trees, min(treeFeatures, n.train.x.Cols))},
			{"KNN", knn.NewKnnClassifier("euclidean", "linear", neighbours)},
		} {
			t, err := s.Try(rival)
			if err != nil {
				return fmt.Errorf("%s on %s: %w", rival.name, s.Name, err)
			}
			table.Row("%s | %s | %.1f | %.1f | %.1f", s.Name, rival.name, t.Accuracy, 1e3*t.Fit, 1e3*t.Predict)
		}
	}
	return nil
}

// excerpt returns a grid of evenly spaced rows, with scaled features. All of a
// network's excerpts have one layout, as KNN's fast path requires.
func (n network) excerpt(l labelled) (base.FixedDataGrid, error) {
	g, x := base.NewDenseInstances(), n.scaled(l.x)
	features := make([]base.AttributeSpec, x.Cols)
	for j := range features {
		features[j] = g.AddAttribute(base.NewFloatAttribute("x" + strconv.Itoa(j)))
	}
	class := base.NewCategoricalAttribute()
	class.SetName("class")
	labels := make([][]byte, n.classes)
	for k := range labels {
		labels[k] = class.GetSysValFromString(strconv.Itoa(k))
	}
	target, rows := g.AddAttribute(class), min(rivalRows, x.Rows)
	if err := g.AddClassAttribute(class); err != nil {
		return nil, err
	}
	if err := g.Extend(rows); err != nil {
		return nil, err
	}
	for i := range rows {
		from := i * x.Rows / rows
		for j, v := range dense.Row(x, from) {
			g.Set(features[j], i, base.PackFloatToBytes(v))
		}
		g.Set(target, i, labels[int(l.y.Data[from])])
	}
	return g, nil
}

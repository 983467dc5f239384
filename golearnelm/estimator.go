package golearnelm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/internal/train"
	"github.com/golearnelm/elm/sparsemodel"
)

// Estimator is what all classifiers and regressors of this package have in
// common. Only they implement it.
type Estimator interface {
	base.Classifier
	FitContext(ctx context.Context, data Data, options ...Option) error
	Model() *sparsemodel.Model
	Report() Report

	recipe(options) *recipe
}

// ErrNotFitted is the error of an estimator that is used before it has a model.
var ErrNotFitted = errors.New("golearnelm: the estimator has no model; call Fit or Load first")

// fitted is what a fit or a load leaves. It is immutable.
type fitted struct {
	*train.Fitted
	features []table.Column
	lambda2  float64
	origin
	// soft tells that the model was fitted with SoftScores, on classes that suit it.
	soft bool
}

func newFitted(outcome *train.Fitted, softScores bool) *fitted {
	m := outcome.Model
	flags := m.NumericClasses() && !slices.ContainsFunc(m.Classes(), func(label string) bool { return label != "0" && label != "1" })
	return &fitted{Fitted: outcome, features: train.Columns(m), soft: softScores && flags}
}

// estimator has the methods that do not depend on the task.
type estimator struct{ fitted *fitted }

// keep takes on the outcome of a fit or a load, unless it failed.
func (e *estimator) keep(f *fitted, err error) error {
	if err != nil {
		return prefixed(err)
	}
	e.fitted = f
	return nil
}

func prefixed(err error) error {
	if err == nil || errors.Is(err, ErrNotFitted) {
		return err
	}
	return fmt.Errorf("golearnelm: %w", err)
}

// Model returns the trained model, or nil before Fit or Load.
func (e *estimator) Model() *sparsemodel.Model {
	if e.fitted == nil {
		return nil
	}
	return e.fitted.Model
}

func (e *estimator) describe(name string) string {
	if e.fitted == nil {
		return name + "(not fitted)"
	}
	m := e.fitted.Model
	return fmt.Sprintf("%s(%d features, %d neurons, %d outputs)", name, len(e.fitted.features), m.Neurons(), m.Outputs())
}

// Save writes the model to a file that Load and [sparsemodel.Load] read. If it
// fails, an earlier file at that path stays whole.
func (e *estimator) Save(path string) error {
	if e.fitted == nil {
		return ErrNotFitted
	}
	return prefixed(e.fitted.Model.Save(path))
}

// modelKey names the one blob that a member of an ensemble stores.
const modelKey = "ELM_MODEL"

// SaveWithPrefix stores the bytes of the model's file within an ensemble's.
func (e *estimator) SaveWithPrefix(writer *base.ClassifierSerializer, prefix string) error {
	if e.fitted == nil {
		return ErrNotFitted
	}
	if writer == nil {
		return errors.New("golearnelm: the serializer is nil")
	}
	var file bytes.Buffer
	if _, err := e.fitted.Model.WriteTo(&file); err != nil {
		return prefixed(err)
	}
	return prefixed(writer.WriteBytesForKey(writer.Prefix(prefix, modelKey), file.Bytes()))
}

// GetMetadata identifies the model's format to golearn.
func (e *estimator) GetMetadata() base.ClassifierMetadataV1 {
	return base.ClassifierMetadataV1{FormatVersion: 1, ClassifierName: "golearnelm", ClassifierVersion: "1"}
}

func readWithPrefix(reader *base.ClassifierDeserializer, prefix string) (*sparsemodel.Model, error) {
	if reader == nil {
		return nil, errors.New("the deserializer is nil")
	}
	file, err := reader.GetBytesForKey(reader.Prefix(prefix, modelKey))
	if err != nil {
		return nil, err
	}
	return sparsemodel.Read(bytes.NewReader(file))
}

// classifier and regressor each add the methods that depend on their task.
type (
	classifier struct{ estimator }
	regressor  struct{ estimator }
)

// Load replaces the model by the classifier in a file. The settings stay as they
// are; those of the file are in [sparsemodel.Model.Settings].
func (c *classifier) Load(path string) error { return c.adopt(sparsemodel.Load(path)) }

// LoadWithPrefix is Load for a member of an ensemble.
func (c *classifier) LoadWithPrefix(reader *base.ClassifierDeserializer, prefix string) error {
	return c.adopt(readWithPrefix(reader, prefix))
}

func (c *classifier) adopt(m *sparsemodel.Model, err error) error {
	return c.keep(loaded(m, err, true))
}

// Load replaces the model by the regressor in a file. The settings stay as they
// are; those of the file are in [sparsemodel.Model.Settings].
func (r *regressor) Load(path string) error { return r.adopt(sparsemodel.Load(path)) }

// LoadWithPrefix is Load for a member of an ensemble.
func (r *regressor) LoadWithPrefix(reader *base.ClassifierDeserializer, prefix string) error {
	return r.adopt(readWithPrefix(reader, prefix))
}

func (r *regressor) adopt(m *sparsemodel.Model, err error) error {
	return r.keep(loaded(m, err, false))
}

func loaded(m *sparsemodel.Model, err error, classify bool) (*fitted, error) {
	switch {
	case err != nil:
		return nil, err
	case classify && !classifies(m):
		return nil, errors.New("the file holds a regressor, which a classifier cannot load")
	case !classify && classifies(m):
		return nil, errors.New("the file holds a classifier, which a regressor cannot load")
	}
	return newFitted(train.Loaded(m), m.Settings()[softScoresKey] != ""), nil
}

func classifies(m *sparsemodel.Model) bool { return len(m.Classes()) > 0 || m.MultiLabel() }

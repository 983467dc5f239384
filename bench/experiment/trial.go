package experiment

import (
	"time"

	"github.com/sjwhitworth/golearn/base"

	"github.com/golearnelm/elm/golearnelm"
)

// A Learner is a classifier or a regressor that can be put on trial.
type Learner interface {
	Fit(base.FixedDataGrid) error
	Predict(base.FixedDataGrid) (base.FixedDataGrid, error)
}

// A Trial is the outcome of one fit and one prediction of the test rows.
type Trial struct {
	// Accuracy is in percent.
	Accuracy float64
	// Fit and Predict are in seconds.
	Fit, Predict float64
}

// Try fits a classifier to the training rows, and scores it on the test rows.
func (s Set) Try(l Learner) (t Trial, err error) {
	if t.Fit, err = Time(func() error { return l.Fit(s.Train) }); err != nil {
		return t, err
	}
	var predicted base.FixedDataGrid
	t.Predict, err = Time(func() (err error) {
		predicted, err = l.Predict(s.Test)
		return err
	})
	if err != nil {
		return t, err
	}
	t.Accuracy, err = Accuracy(s.Test, predicted)
	return t, err
}

// TryRegressor fits a regressor to one grid. It returns its RMSE on another, and
// the seconds that the fit took.
func TryRegressor(l Learner, train, test base.FixedDataGrid) (rmse, seconds float64, err error) {
	if seconds, err = Time(func() error { return l.Fit(train) }); err != nil {
		return 0, 0, err
	}
	predicted, err := l.Predict(test)
	if err != nil {
		return 0, 0, err
	}
	rmse, err = golearnelm.RMSE(test, predicted)
	return rmse, seconds, err
}

// Score returns a fitted classifier's accuracy on a grid, in percent.
func Score(l Learner, g base.FixedDataGrid) (float64, error) {
	predicted, err := l.Predict(g)
	if err != nil {
		return 0, err
	}
	return Accuracy(g, predicted)
}

// Time returns the seconds that a call of f takes, and its error.
func Time(f func() error) (float64, error) {
	start := time.Now()
	err := f()
	return time.Since(start).Seconds(), err
}

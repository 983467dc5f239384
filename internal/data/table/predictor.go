package table

// A Predictor is a trained model, as far as that shows its task.
type Predictor interface {
	Classes() []string
	MultiLabel() bool
}

// TaskOf returns the task that a model was trained for.
func TaskOf(m Predictor) Task {
	switch {
	case m.MultiLabel():
		return MultiLabel
	case len(m.Classes()) > 0:
		return Classification
	}
	return Regression
}

// String returns "regress", "classify" or "multilabel".
func (t Task) String() string { return [...]string{"regress", "classify", "multilabel"}[t] }

// MarshalText returns the task's name.
func (t Task) MarshalText() ([]byte, error) { return []byte(t.String()), nil }

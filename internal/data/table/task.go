package table

// A Task is what is predicted of a row.
type Task int

// The tasks.
const (
	// Regression predicts one number or several.
	Regression Task = iota
	// Classification predicts the one class that a row is in.
	Classification
	// MultiLabel predicts, for each of several labels, whether a row has it.
	MultiLabel
)

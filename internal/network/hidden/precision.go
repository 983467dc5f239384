package hidden

// Precision is the floating-point format in which a layer is evaluated. Inputs and
// results are float64 in both.
type Precision int

// The precisions.
const (
	Double Precision = iota
	// Single rounds weights and inputs to float32, and is about twice as fast.
	Single
)

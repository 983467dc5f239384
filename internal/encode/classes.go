package encode

// Outputs returns the number of target columns for so many classes: one for up
// to two classes, and otherwise one for each.
func Outputs(classes int) int {
	if classes <= 2 {
		return 1
	}
	return classes
}

// Output returns the target column that tells a class from the others, and the
// value that it has for that class. For any other class it has the opposite.
func Output(class, classes int) (column int, sign float64) {
	switch {
	case classes > 2:
		return class, 1
	case classes == 2 && class == 0:
		return 0, -1
	}
	return 0, 1
}

// Class stores the ±1 targets of a class in dst.
func Class(dst []float64, class, classes int) {
	for k := range dst {
		dst[k] = -1
	}
	column, sign := Output(class, classes)
	dst[column] = sign
}

// Decide returns the class that the scores favour, and the first of a tie.
func Decide(scores []float64, classes int) int {
	if classes == 2 && scores[0] > 0 {
		return 1
	}
	best := 0
	for k, s := range scores {
		if s > scores[best] {
			best = k
		}
	}
	return best
}

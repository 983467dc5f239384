package dataset

// A column is one column of a file: what is required of it, what its cells
// were seen to hold, and how they are therefore converted.
type column struct {
	index  int
	name   string
	role   Role
	reason string // why it is left out

	want     want
	offered  datePattern     // applies if all the cells fit it
	dated    bool            // the model was trained on dates
	omitted  []byte          // the cell that a sparse row leaves out
	declared []string        // the values of a nominal ARFF attribute
	known    []string        // the model's categories
	listed   map[string]bool // both of those

	seen  profile
	mixed *profile // from the pass that found both words and values

	kind       Kind
	decimal    byte
	hasUnit    bool
	dates      datePattern
	categories []string       // without missingCategory
	codes      map[string]int // from a cell to its index in categories
}

// A want is the type that the file, the options or the model require.
type want int

const (
	wantAnything   want = iota
	wantNumbers         // or dates
	wantText            // categories, unless they are IDs or free text
	wantCategories      // however many there are
)

// missingCategory stands for a missing cell in a categorical column.
const missingCategory = "?"

func (c *column) leaveOut(reason string) { c.role, c.reason = RoleLeftOut, reason }

// force sets the type of a column other than the weights, and keeps it.
func (c *column) force(w want) {
	if !c.isKept() {
		c.role, c.reason = RoleFeature, ""
	}
	if c.role != RoleWeight {
		c.want = w
	}
}

func (c *column) isKept() bool { return c.role != RoleLeftOut && c.role != RoleRowNames }

// list marks words as categories, even those that usually mean "missing".
func (c *column) list(categories []string) {
	if c.listed == nil {
		c.listed = make(map[string]bool, len(categories))
	}
	for _, category := range categories {
		c.listed[category] = category != missingCategory
	}
}

func (c *column) isMissing(cell []byte, s *settings) bool {
	for _, word := range s.missing {
		if string(cell) == word {
			return true
		}
	}
	return isMissingWord(cell) && (c.want == wantNumbers || !c.listed[string(cell)])
}

func isMissingWord(cell []byte) bool {
	switch string(cell) {
	case "", "?", "NA", "na", "N/A", "n/a", "N/a", "#N/A", "<NA>", "null", "NULL", "Null", "<null>", `\N`,
		"NaN", "nan", "NAN", "-nan", "NaT":
		return true
	}
	return false
}

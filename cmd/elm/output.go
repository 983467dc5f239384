package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
)

// A result is what a command prints: as JSON by its fields, or else as text.
type result interface{ write(p *page) }

func (a *app) addJSONFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.json, "json", false, "print the result as one JSON object")
}

func (a *app) print(r result) error {
	a.progress.clear()
	var text bytes.Buffer
	if !a.json {
		p := &page{tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)}
		r.write(p)
		if err := p.w.Flush(); err != nil {
			return err
		}
		_, err := text.WriteTo(a.out)
		return err
	}
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(r); err != nil {
		return err
	}
	_, err := io.WriteString(a.out, printableJSON(text.String()))
	return err
}

// A page is text in tables.
type page struct{ w *tabwriter.Writer }

// row adds a row to the current table. Without cells, it starts a new table.
func (p *page) row(cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		texts[i] = printable(fmt.Sprint(cell))
	}
	fmt.Fprintln(p.w, strings.TrimRight(strings.Join(texts, "\t"), "\t"))
}

// A number is a figure that may be undefined, which JSON gets as null.
type number float64

func (n number) defined() bool { return !math.IsNaN(float64(n)) && !math.IsInf(float64(n), 0) }

func (n number) MarshalJSON() ([]byte, error) {
	if !n.defined() {
		return []byte("null"), nil
	}
	return json.Marshal(float64(n))
}

func (n number) String() string {
	switch size := math.Abs(float64(n)); {
	case !n.defined():
		return "-"
	case 1e4 <= size && size < 1e15:
		return strconv.FormatFloat(float64(n), 'f', 0, 64)
	}
	return strconv.FormatFloat(float64(n), 'g', 4, 64)
}

// percent returns a share from 0 to 1 as text.
func (n number) percent() string {
	if !n.defined() {
		return "-"
	}
	return fmt.Sprintf("%.2f%%", 100*float64(n))
}

// count gives "1 row" or "2 rows".
func count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

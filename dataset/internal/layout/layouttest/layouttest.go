// Package layouttest helps to test the reader of a format.
package layouttest

import (
	"context"
	"strings"
	"testing"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/source"
)

// Check requires that each file gives its names and cells, written as
// "a,b | 1|2 | 3|4".
func Check(t *testing.T, read layout.Reader, files map[string]string) {
	t.Helper()
	for text, want := range files {
		if got, err := show(t.Context(), read, text); err != nil || got != want {
			t.Errorf("%q gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func show(ctx context.Context, read layout.Reader, text string) (string, error) {
	file, err := source.Spool(ctx, strings.NewReader(text), nil)
	if err != nil {
		return "", err
	}
	l, err := read(ctx, file, layout.Hints{MaxMemory: 1 << 30})
	if err != nil {
		return "", err
	}
	cells := make([]string, len(l.Columns))
	for j, c := range l.Columns {
		cells[j] = c.Name
	}
	shown := strings.Join(cells, ",")
	_, err = l.EachRow(ctx, file, func(r *layout.Row) error {
		for j, c := range l.Columns {
			cells[j] = string(r.CellOf(c))
		}
		shown += " | " + strings.Join(cells, "|")
		return nil
	})
	return shown, err
}

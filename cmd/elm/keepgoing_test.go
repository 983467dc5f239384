package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestKeepGoing(t *testing.T) {
	model := train(t, file(t, lines("weight,sent,y", 40, func(i int) string {
		return fmt.Sprintf("%d.5 kg,%02d/03/2024,%d.25", i, 1+i%28, i)
	})), "--model elm")
	clean := predict(t, model, file(t, "weight,sent\n1.5,02/03/2024\n7.5,20/03/2024\n"))
	// Between the two good rows, each line has the fault that is listed for it.
	for name, c := range map[string]struct {
		text   string
		causes []string
	}{
		"csv": {
			"id,weight,sent,y\n1,1.5 kg,02/03/2024,none\n2,heavy,02/03/2024,1\n3,2 lb,02/03/2024,1\n4,inf,02/03/2024,1\n5,2,03/20/2024,1\n6,2\n7,2,,1,1\n" +
				"8,\"2\"x,,1\n9,\"7,5\",2024-03-20,2\n",
			[]string{`line 3, column 2 ("weight"): "heavy" is not a number`, `has the unit "lb"`, "infinite", "not a date", "line 7 has 2 cells", "has 5 cells", "quote"},
		},
		"jsonl": {
			`{"id":1,"weight":1.5,"sent":"02/03/2024"}` + "\n" + `{"id":2,"weight":[1]}` + "\n" + `{"id":3,"sent":5}` + "\n" + `{"id":4,"we` + "\n" +
				`{"id":9,"weight":"7.5 kg","sent":"2024-03-20"}`,
			[]string{"a list", `"5" is not a date`, "line 4 is not one whole JSON object"},
		},
	} {
		data := file(t, c.text)
		refuse(t, exitFailure, "line", "predict", model, data)
		rows := predict(t, model, data, "--keep-going --keep id")
		if len(rows) != len(c.causes)+3 || !slices.Equal(rows[0], []string{"id", "y", "error"}) ||
			!slices.Equal(rows[1], []string{"1", clean[1][0], ""}) || !slices.Equal(rows[len(rows)-1], []string{"9", clean[2][0], ""}) || rows[2][0] != "2" && name == "csv" {
			t.Fatalf("%s: got %q", name, rows)
		}
		for i, cause := range c.causes {
			if row := rows[i+2]; row[1] != "" || !strings.Contains(row[2], cause) {
				t.Errorf("%s: got %q, want the cause %q", name, row, cause)
			}
		}
		if note := succeed(t, "predict", model, data, "--keep-going").err; !strings.Contains(note, fmt.Sprintf("for %d of %d rows", len(c.causes), len(rows)-1)) {
			t.Errorf("%s: the notes are %q", name, note)
		}
	}
	refuse(t, exitFailure, "never closed", "predict", model, file(t, "weight,sent\n1,02/03/2024\n\"2,02/03/2024\n3,02/03/2024\n"), "--keep-going")
}

func TestKeepGoingPastRowsThatTheModelRefuses(t *testing.T) {
	model := filepath.Join(t.TempDir(), "model.elm")
	succeed(t, "train", file(t, lines("", 30, func(i int) string { return fmt.Sprintf("%d.5 1:%de-9 2:1", i, i) })), "--out", model, "--model kernel --kernel polynomial --degree 5")
	rows := predict(t, model, file(t, "1:1e-9\n1:1e308\n1:x:2\n1:1e-9\n"), "--keep-going")
	if len(rows) != 5 || rows[1][0] == "" || rows[4][0] != rows[1][0] || !strings.HasPrefix(rows[2][1], "row 2: ") || !strings.HasPrefix(rows[3][1], "line 3") {
		t.Errorf("got %q", rows)
	}
}

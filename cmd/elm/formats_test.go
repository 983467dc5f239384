package main

import "testing"

const loans = "../../testdata/sources/loans"

func TestEveryFormatGivesThePredictionsOfCSV(t *testing.T) {
	const flags = "--model elm --c 10 --categorical branch_code"
	model := train(t, loans+".csv", flags)
	want := succeed(t, "predict", model, loans+".csv").out
	for _, format := range []string{".parquet", ".jsonl", ".xlsx"} {
		if succeed(t, "predict", model, loans+format).out != want {
			t.Errorf("%s gets other predictions", format)
		}
		if succeed(t, "predict", train(t, loans+format, flags), loans+".csv").out != want {
			t.Errorf("%s gives another model", format)
		}
	}
	streamed := succeed(t, "predict", train(t, loans+".csv", flags, "--stream"), loans+".csv").out
	for _, format := range []string{".parquet", ".jsonl"} {
		if succeed(t, "predict", train(t, loans+format, flags, "--stream"), loans+".csv").out != streamed {
			t.Errorf("a stream of %s gives another model", format)
		}
		checkKeys(t, object(t, "describe", loans+format, loans+format), map[string]string{"format": format[1:], "rows": "300"})
	}
	checkKeys(t, object(t, "describe", "../../testdata/sources/report.xlsx", "--sheet Offset"), map[string]string{"format": "xlsx", "rows": "3"})
}

package dataset_test

import (
	"testing"

	"github.com/golearnelm/elm/dataset"
)

// datedModel reads a file for a model whose one feature has dates of a pattern.
func datedModel(pattern string, more ...dataset.Option) options {
	return append(more, dataset.ForModel(dataset.Schema{Features: []dataset.Field{{Name: "at", DateFormat: pattern}}}))
}

func TestUnixTimes(t *testing.T) {
	const seconds, milliseconds = "at,y\n1706659200,k\n1706702400,k\n", "at,y\n1706659200000,k\n1706702400000,k\n"
	const dates, numbers = "at,y* | 45322,<k> | 45322.5,<k>", "at,y* | 1706659200,<k> | 1706702400,<k>"
	checkReadings(t, []reading{
		{name: "seconds", text: seconds, want: dates, notice: "Unix times"},
		{name: "milliseconds", text: milliseconds, want: dates},
		{name: "numeric option", text: seconds, options: options{dataset.AsNumeric("at")}, want: numbers},
		{name: "no sign of a time", text: column("1706659200", "1706702400"), want: shown("1706659200", "1706702400")},
		{name: "date-format option", text: column("1706659200"), options: options{dataset.DateFormat("unix")}, want: shown("45322")},
		{name: "as in training", text: "at\n1706659200\n2024-01-31T12:00:00Z\n", options: datedModel("unix"), want: "at | 45322 | 45322.5"},
		{name: "a model of numbers", text: seconds, options: datedModel(""), want: "at | 1706659200 | 1706702400"},
	})
	checkRefusals(t, []refusal{{name: "the other unit", text: milliseconds, options: datedModel("unix"), want: `not all dates of the pattern "unix"`}})
}

func TestOnlyAPatternInUTCAppliesOffsets(t *testing.T) {
	const text, old = "at\n2024-01-31T12:00:00+06:00\n", "yyyy-M-d (UTC)"
	checkReadings(t, []reading{
		{name: "as written", text: text, options: datedModel("yyyy-M-d"), want: "at | 45322.5"},
		{name: "in UTC", text: text, options: datedModel(old), want: "at | 45322.25"},
		{name: "another pattern", text: "at\n31/1/2024T12:00+06:00\n", options: datedModel(old), want: "at | 45322.25"},
		{name: "a given pattern", text: text, options: datedModel(old, dataset.DateFormat("yyyy-MM-dd")), want: "at | 45322.25"},
	})
}

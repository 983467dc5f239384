package dataset_test

import (
	"testing"

	"github.com/golearnelm/elm/dataset"
)

const awkwardJSON = `{"a": 1.234, "y": "x\"}\u00e9"}

 { "y" : "no" , "a" : NaN }
{"a":-2e1,"b":"1,5","list":[{"y":"]"}],"y":true}
{}
`

func TestJSONLines(t *testing.T) {
	const want = `a,b,y* | 1.234,NaN,<x"}é> | NaN,NaN,<no> | -20,1.5,<true>`
	checkReadings(t, []reading{
		{name: "keys in any order", text: awkwardJSON, want: want, notice: `left out "list" (nested)`},
		{name: "compressed", text: gzipped("\ufeff// exported today\n" + awkwardJSON), want: want},
		{name: "long codes", text: `{"id":9007199254740993,"y":1}` + "\r\n" + `{"id":9007199254740992,"y":2.0}`, options: options{dataset.AsCategorical("id", "y")},
			want: "id,y* | <9007199254740993>,<1> | <9007199254740992>,<2>"},
	})
	checkRefusals(t, []refusal{
		{name: "cut", text: `{"a":1,"y":2}` + "\n" + `{"a":1,"y":2`, want: "line 2 is not one whole JSON object...may be truncated"},
		{name: "damaged", text: `{"a":1,"y":2}` + "\n" + `{"a":1;"y":2}` + "\n", want: "line 2...invalid character ';'"},
		{name: "no object", text: `{"a":1,"y":2}` + "\n[1,2]\n", want: `line 2: "[1,2]" is not a JSON object`},
		{name: "key twice", text: `{"a":1,"a":2}`, want: `line 1 has the key "a" twice`},
		{name: "by columns", text: `{"a":{"0":1},"y":{"0":2}}`, want: "lines=True"},
		{name: "infinite", text: `{"a":-Infinity,"y":2}`, want: `line 1, column 1 ("a"): "-Infinity" is infinite`},
		{name: "nested target", text: awkwardJSON, options: options{dataset.Target("list")}, want: `("list") is nested, and cannot be a target`},
		{name: "sheet", text: awkwardJSON, options: options{dataset.Sheet("1")}, want: "the sheet option is for workbooks"},
	})
}

// By default, pandas writes dates as milliseconds since 1970.
func TestDatesInMilliseconds(t *testing.T) {
	const births = `{"born":-199411200000,"y":1}` + "\n" + `{"born":86400000,"y":2}` + "\n"
	written := dataset.Schema{Features: []dataset.Field{{Name: "born", DateFormat: "d/M/yyyy"}}, Targets: []dataset.Field{{Name: "y"}}}
	model := options{dataset.ForModel(written)}
	checkReadings(t, []reading{
		{name: "training", text: births, want: "born,y* | 23261,1 | 25570,2", notice: "is read as Unix times"},
		{name: "for written dates", text: births + `{"born":1709294400000,"y":3}`, options: model,
			want: "born,y* | 23261,1 | 25570,2 | 45352.5,3", notice: "is read as milliseconds"},
	})
	checkRefusals(t, []refusal{
		{name: "days among them", text: births + `{"born":45352,"y":3}`, options: model, want: "not all dates"},
		{name: "digits of a date", text: `{"born":202403011200,"y":3}`, options: model, want: "not all dates"},
		{name: "zeros", text: `{"born":0,"y":3}`, options: model, want: "not all dates"},
	})
}

func FuzzJSONLines(f *testing.F) {
	fuzzFormat(f, dataset.Format("jsonl"), awkwardJSON, `{"":{},"\ud800":""}`)
}

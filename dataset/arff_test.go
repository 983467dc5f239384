package dataset_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/golearnelm/elm/dataset"
)

const arffHead = "@relation r\n@attribute x numeric\n@attribute c {u,v}\n@attribute y {no,yes}\n@data\n"

const fullARFF = `% A comment, then declarations in any case.
@RELATION 'a test'

@Attribute 'it\'s x'	REAL % a remark
@attribute n integer
@attribute "the kind"{ 'a,b', "c\td" , NA}
@attribute note string
@attribute day date "dd.MM.yyyy HH:mm"
@attribute y {1, -1}
@DATA
1.5, 2, 'a,b', '50% \u00e9', "31.01.2024 12:00", -1 % another
% between rows
?	?	NA	?	?	1
`

const keel = `@relation k
@attribute id integer[1,9]
@attribute y {a, b}
@attribute x real [0.0, 1.0]
@inputs x
@outputs y
@data
1, a, 0.5
2, b, <null>
`

func TestARFF(t *testing.T) {
	long := strings.Repeat("w", 100_000)
	checkReadings(t, []reading{
		{name: "every type", text: fullARFF, want: "it's x,n,the kind,note,day,y* | 1.5,2,<a,b>,<50% é>,45322.5,<-1> | NaN,NaN,<NA>,<?>,NaN,<1>"},
		{name: "KEEL", text: keel, want: "y*,x | <a>,0.5 | <b>,NaN"},
		{name: "KEEL with another target", text: keel, options: options{dataset.Target("x")}, want: "y,x* | <a>,0.5"},
		{name: "sparse", text: arffHead + "{0 5, 2 yes}\n{}\n{1 ?,0 ?}\n7,v,no\n", want: "x,c,y* | 5,<u>,<yes> | 0,<u>,<no> | NaN,<?>,<no> | 7,<v>,<no>"},
		{name: "weights", text: arffHead + "1,u,no\n2,v,yes,{2.5}\n{0 3}, {0}\n{0 4}\n", want: "x,c,y*,(weight) | 1,<u>,<no>,1 | 2,<v>,<yes>,2.5 | 3,<u>,<no>,0 | 4,<u>,<no>,1"},
		{name: "no target", text: arffHead + "1,u,?\n{2 ?}\n2,v,no\n", want: "x,c,y* | 2,<v>,<no>", notice: "skipped 2 rows"},
		{name: "default dates", text: "@attribute d date\n@attribute y real\n@data\n2024-01-31T06:00:00,1\n{1 2}\n", want: "d,y* | 45322.25,1 | 25569,2"},
		{name: "dates of digits", text: "@attribute d DATE yyMMdd\n@attribute y real\n@data\n240131,1\n", want: "d,y* | 45322,1"},
		{name: "nominal to regress", text: "@attribute x real\n@attribute y {3,4}\n@data\n{0 1}\n", options: options{dataset.Task("regress")}, want: "x,y* | 1,3"},
		{name: "long line", text: "@attribute s string\n@attribute y real\n@data\n" + long + ",1\n", want: "s,y* | <" + long + ">,1"},
		{name: "gzip and CRLF", text: gzipped(edit(arffHead+"1,u,no\n", "\n", "\r\n")), want: "x,c,y* | 1,<u>,<no>"},
	})
}

func TestARFFSummary(t *testing.T) {
	s := open(t, arffHead+"1,u,yes,{2}\n").Summary()
	want := []dataset.Class{{Label: "no"}, {Label: "yes", Rows: 1}}
	if s.Format != "arff" || s.Features != 2 || s.Columns[3].Role != dataset.RoleWeight || !slices.Equal(s.Classes, want) {
		t.Errorf("got %+v", s)
	}
}

func TestDamagedARFF(t *testing.T) {
	checkRefusals(t, []refusal{
		{name: "no rows", text: arffHead, want: "no rows of data"},
		{name: "no @data", text: edit(arffHead, "@data\n", ""), want: "no @data line"},
		{name: "no attributes", text: "@relation r\n@data\n1\n", want: "no @attribute"},
		{name: "cut in a list", text: "@attribute y {a,", want: `line 1: column 1 ("y")...truncated`},
		{name: "unknown type", text: "@attribute sepal length real\n", want: `type "length"...needs quotes`},
		{name: "relational", text: "@attribute bag relational\n", want: "not supported"},
		{name: "date pattern", text: "@attribute d date 'yyyy ww'\n", want: `"ww" is not supported`},
		{name: "unknown output", text: edit(keel, "@outputs y", "@outputs z"), want: `"z", which is not an attribute`},
		{name: "short row", text: arffHead + "1,u", want: "line 6 has 2 cells...truncated"},
		{name: "long row", text: arffHead + "1,u,no,3\n", want: "line 6 has 4 cells"},
		{name: "undeclared value", text: arffHead + "1,w,no\n", want: `line 6, column 2 ("c"): "w" is not among..."u", "v"`},
		{name: "word for a number", text: arffHead + "one,u,no\n", want: `line 6, column 1 ("x"): "one" is not a number`},
		{name: "wrong date", text: edit(fullARFF, "31.01", "31.02"), want: "not a date in the declared format"},
		{name: "open quote", text: arffHead + "1,'u,no\n", want: "line 6...never closed"},
		{name: "cut sparse row", text: arffHead + "{0 1, ", want: "line 6...truncated"},
		{name: "large index", text: arffHead + "{3 1}\n", want: `"3" is not an attribute index from 0 to 2`},
		{name: "repeated index", text: arffHead + "{0 1, 1 u, 0 2}\n", want: "index 0 comes twice"},
		{name: "negative weight", text: arffHead + "1,u,no,{-1}\n", want: `the weight "-1"`},
		{name: "two weights", text: "@attribute y real\n@attribute (weight) real\n@data\n1,2,{3}\n", want: "is an attribute"},
	})
}

package dataset_test

import (
	"testing"

	"github.com/golearnelm/elm/dataset"
)

// trainedOn returns the option with which a model trained on text reads files.
func trainedOn(t *testing.T, text string, opts ...dataset.Option) options {
	t.Helper()
	grid, err := open(t, text, opts...).Grid(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return options{dataset.ForModel(schemaOf(grid))}
}

func TestForModelByName(t *testing.T) {
	model := trainedOn(t, "day,unit size,code,y\n2024-01-31,1,7,yes\n2024-02-01,2,x,no\n2024-02-02,3,x,no\n")
	const names = "day,unit size,code,y*"
	checkReadings(t, []reading{
		{name: "any order", text: "code,more,unit size,day\n7,1,2,2024-01-31\n", options: model, want: "code,unit size,day | <7>,2,45322", notice: `"more" (not used by the model)`},
		{name: "other spellings", text: "Day,UNIT.SIZE,code,Y\n45322,1,7.0,YES.\n", options: model, want: names + " | 45322,1,<7>,<yes>"},
		{name: "rows without a target", text: "day,unit size,code,y\n,,x,\n?,?,?,no\n", options: model, want: names + " | NaN,NaN,<x>,<?> | NaN,NaN,<?>,<no>"},
		{
			name: "empty rows", text: "day,unit size,code\n,,\n1,1,x\n\n,,\n2,2,x\n,,\n", options: model,
			want: "day,unit size,code | NaN,NaN,<?> | 1,1,<x> | NaN,NaN,<?> | 2,2,<x>", notice: "skipped 1 row of nothing but separators",
		},
		{name: "damage in an extra column", text: "day,unit size,code,z\n1,1,x,1\n1,1,x,2\n1,1,x,oops\n", options: model, want: "day,unit size,code | 1,1,<x> | 1,1,<x> | 1,1,<x>"},
		{name: "new category", text: "day,unit size,code\n1,1,q\n", options: model, want: "day,unit size,code | 1,1,<q>", notice: `does not know in 1 row: "q"`},
		{name: "renamed target", text: "day,unit size,code,truth\n1,1,x,no\n", options: append(options{dataset.Target("truth")}, model...), want: names + " | 1,1,<x>,<no>"},
		{name: "no header", text: "1,2,x\n", options: model, want: "day,unit size,code | 1,2,<x>"},
		{name: "no header, with the target", text: "1,2,x,no\n", options: model, want: names + " | 1,2,<x>,<no>", notice: "is taken for the target"},
		{
			name: "ARFF", options: model, want: "day,unit size,code | 45322,5,<7>",
			text: "@attribute day date yyyyMMdd\n@attribute unit_size {5,6}\n@attribute code real\n@data\n20240131,5,7\n",
		},
		{name: "CSV for an ARFF model", text: "c;x\nv;0,5\n", options: trainedOn(t, arffHead+"1,u,no,{2}\n"), want: "c,x | <v>,0.5"},
		{name: "dates for numbers", text: "x\n2024-01-31\n", options: trainedOn(t, "x,y\n1,2\n"), want: "x | 45322", notice: "has dates"},
		{name: "one feature", text: "x\n1\n\"\"\n", options: trainedOn(t, "x,y\n1,2\n"), want: "x | 1 | NaN"},
		{name: "numbers as names", text: "2,1\n5,6\n", options: trainedOn(t, "1,2,y\n0,0,0\n", dataset.Header(true)), want: "2,1 | 5,6"},
	})
	checkRefusals(t, []refusal{
		{name: "missing feature", text: "day,code,other\n1,x,2\n", options: model, want: `needs 1 feature, "unit size", that the file lacks`},
		{name: "word for a number", text: "day,unit size,code\n1,big,x\n", options: model, want: `line 2, column 2 ("unit size"): "big" is not a number, as the model needs`},
		{name: "too few without a header", text: "1,2\n", options: model, want: "2 columns...3 features"},
		{name: "feature as the target", text: "day,unit size,code\n1,1,x\n", options: append(options{dataset.Target("code")}, model...), want: "cannot also be"},
		{name: "ignored feature", text: "day,unit size,code\n1,1,x\n", options: append(options{dataset.Ignore("code")}, model...), want: "the model needs it"},
		{name: "word for a target", text: "x,y\n1,tbd\n", options: trainedOn(t, "x,y\n1,2.5\n"), want: `"tbd" is not a number...ignore option`},
		{name: "empty schema", text: cleanCSV, options: options{dataset.ForModel(dataset.Schema{})}, want: "no features"},
	})
}

func TestForModelReadsAsInTraining(t *testing.T) {
	model := func(pattern string, more ...dataset.Option) options {
		fields := []dataset.Field{{Name: "day", DateFormat: pattern}, {Name: "x"}}
		return append(more, dataset.ForModel(dataset.Schema{Features: fields, DecimalComma: true}))
	}
	checkReadings(t, []reading{
		{name: "digits", text: "day,x\n240131,240131\n", options: model("yyMMdd"), want: "day,x | 45322,240131"},
		{name: "common pattern", text: "day,x\n2024-01-31,1\n", options: model("yyMMdd"), want: "day,x | 45322,1"},
		{name: "given pattern", text: "day,x\n310124,310124\n", options: model("yyMMdd", dataset.DateFormat("ddMMyy")), want: "day,x | 45322,310124"},
		{name: "either order", text: "day,x\n01/02/2024,1\n", options: model("d/M/yyyy"), want: "day,x | 45323,1", notice: "as in training"},
		{name: "days", text: "day,x\n45322,1\n", options: model("yyMMdd", dataset.AsNumeric("day,x")), want: "day,x | 45322,1"},
		{name: "proven point", text: "day,x\n?,1.234\n?,1.5\n", options: model(""), want: "day,x | NaN,1.234 | NaN,1.5"},
	})
	checkRefusals(t, []refusal{
		{name: "no such date", text: "day,x\n240131,1\n241331,1\n", options: model("yyMMdd"), want: "trained on dates"},
		{name: "either mark", text: "day,x\n?,1.234\n", options: model(""), want: "set the decimal option"},
		{name: "bad pattern", text: "day,x\n1,1\n", options: model("Q"), want: "not supported"},
	})
	s := open(t, "day;x;y\n31 Jan 2024;1,5;a\n").Summary()
	if got := s.Columns[0].DateFormat; got != "d MMM yyyy" || !s.DecimalComma {
		t.Errorf("the summary has the pattern %q and DecimalComma %v", got, s.DecimalComma)
	}
}

func TestForModelByPosition(t *testing.T) {
	const training = "10,1,a,2,20\n11,3,b,4,21\n"
	middle := trainedOn(t, training, dataset.Target("3"), dataset.Ignore("1"))
	lastLeftOut := trainedOn(t, training, dataset.Target("3"), dataset.Ignore("1", "5"))
	words := trainedOn(t, "y,n,p\nn,n,q\ny,y,p\n")
	checkReadings(t, []reading{
		{name: "with the target", text: "9,5,a,6,7\n", options: middle, want: "#2,#3*,#4,#5 | 5,<a>,6,7"},
		{name: "without it", text: "9,5,6,7\n", options: middle, want: "#2,#4,#5 | 5,6,7"},
		{name: "only the features", text: "5,6,7\n", options: middle, want: "#2,#4,#5 | 5,6,7"},
		{name: "ignored as in training", text: "9,5,a,6,7\n", options: append(options{dataset.Ignore("1")}, middle...), want: "#2,#3*,#4,#5 | 5,<a>,6,7"},
		{name: "new columns ignored", text: "8,9,5,6\n", options: append(trainedOn(t, "1,2,3\n"), dataset.Ignore("1, 2")), want: "#1,#2 | 5,6"},
		{name: "last cell blank", text: "9,5,a,6,\n", options: middle, want: "#2,#3*,#4,#5 | 5,<a>,6,NaN"},
		{name: "under a header", text: "p,q,r,s\n9,5,6,7\n", options: middle, want: "#2,#4,#5 | 5,6,7", notice: "matched by position"},
		{name: "last left out, with the target", text: "9,5,a,6,7\n", options: lastLeftOut, want: "#2,#3 of 5*,#4 | 5,<a>,6"},
		{name: "last left out, without it", text: "9,5,6,7\n", options: lastLeftOut, want: "#2,#4 | 5,6"},
		{name: "words only", text: "y,n\nn,y\n", options: words, want: "#1,#2 | <y>,<n> | <n>,<y>"},
		{name: "blank words first", text: "y,,\nn,n,\n", options: words, want: "#1,#2,#3* | <y>,<?>,<?> | <n>,<n>,<?>"},
		{name: "nothing but missing", text: "?,?\n", options: words, want: "#1,#2 | <?>,<?>"},
	})
	checkRefusals(t, []refusal{
		{name: "too few", text: "1,2\n", options: middle, want: "2 columns, but the model needs the 5 of its training file, or 4 without the target"},
	})
}

func TestForModelWithLIBSVM(t *testing.T) {
	model := trainedOn(t, "1 1:1 2:1\n-1 1:2\n")
	const names = "#1*,index 1,index 2"
	checkReadings(t, []reading{
		{name: "lower top index", text: "1 1:5\n", options: model, want: names + " | 1,5,0"},
		{name: "higher top index", text: "1 2:5 4:1\n", options: model, want: names + " | 1,0,5", notice: `"index 3", "index 4"`},
		{name: "no labels", text: "1:5 2:6\n", options: model, want: names + " | NaN,5,6"},
		{name: "only zeros", text: "1\n-1\n", options: append(options{dataset.Format("libsvm")}, model...), want: names + " | 1,0,0 | -1,0,0"},
		{name: "index 0 only in training", text: "1 1:5\n", options: trainedOn(t, "1 0:1 1:1\n"), want: "#1*,index 0,index 1 | 1,0,5"},
		{name: "CSV for its model", text: "-1,5,6\n", options: model, want: names + " | -1,5,6"},
		{name: "for a CSV's model", text: "+1 1:5\n", options: trainedOn(t, "a,b,y\n1,2,1\n", dataset.AsCategorical("y")), want: "y*,a,b | <1>,5,0"},
	})
}

package dataset_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/golearnelm/elm/dataset"
)

const (
	cleanHeader = "size,price,shop,kind\n"
	cleanRows   = "1200,3.5,café,a\n15,-1234.25,old mill,b\n7,?,café,a\n"
	cleanCSV    = cleanHeader + cleanRows
	cleanCells  = " | 1200,3.5,<café>,<a> | 15,-1234.25,<old mill>,<b> | 7,NaN,<café>,<a>"
	cleanGrid   = "size,price,shop,kind*" + cleanCells
)

func edit(text string, oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(text) }

func encode(t *testing.T, e encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestCSVVariantsEqualTheCleanFile(t *testing.T) {
	variants := map[string]string{
		"clean":                  cleanCSV,
		"semicolons":             edit(cleanCSV, ",", ";"),
		"tabs":                   edit(cleanCSV, ",", "\t", "?", ""),
		"bars":                   edit(cleanCSV, ",", "|"),
		"spaces":                 edit(cleanCSV, ",", "  \t ", "old mill", `"old mill"`, "\n", " \n  "),
		"decimal commas":         edit(cleanCSV, ",", ";", ".", ","),
		"quoted decimal commas":  edit(cleanCSV, "3.5", `"3,5"`, "-1234.25", `"-1234,25"`),
		"thousands commas":       edit(cleanCSV, "1200", `"1,200"`, "-1234.25", `"-1,234.25"`),
		"thousands points":       edit(cleanCSV, ",", ";", "1200", "1.200", "1234.", "1.234,", ".", ","),
		"thousands spaces":       edit(cleanCSV, "1200", "1\u00a0200", "1234", "1’234"),
		"typographic minus":      edit(cleanCSV, "-", "−"),
		"accountant's minus":     edit(cleanCSV, "-1234.25", "(1234.25)"),
		"exponents":              edit(cleanCSV, "1200", "1.2E+3", "3.5", "35e-1"),
		"currency":               edit(cleanCSV, "3.5", "$3.50", "-", "-$"),
		"units":                  edit(cleanCSV, "3.5", "3.5 kg", ".25", ".25 kg"),
		"CRLF":                   edit(cleanCSV, "\n", "\r\n"),
		"CR":                     edit(cleanCSV, "\n", "\r"),
		"no last line end":       strings.TrimSpace(cleanCSV),
		"blank rows":             "\n" + edit(cleanCSV, "\n", "\n \n,,,\n"),
		"padding":                edit(cleanCSV, ",", " , ", "café", " \"café \x00\" "),
		"trailing separators":    edit(cleanCSV, "\n", ",\n"),
		"trailing on rows only":  cleanHeader + edit(cleanRows, "\n", ",\n"),
		"trailing on the header": edit(cleanHeader, "\n", ",,\n") + cleanRows,
		"title":                  "Sales, by shop\n\n" + cleanCSV,
		"padded title":           "Sales,,,\nRows,3,,\n,,,\n" + cleanCSV,
		"group names":            "numbers,numbers,words,words\n" + cleanCSV,
		"units row":              cleanHeader + "m2,EUR,,\n" + cleanRows,
		"joined files":           edit(cleanCSV, "b\n", "b\n\ufeff"+cleanHeader) + cleanHeader,
		"totals row":             cleanCSV + "Total,-1230.75,,\n",
		"comments":               "# made by a program\n" + edit(cleanCSV, "b\n", "b\n# a remark\n"),
		"header in a comment":    "# " + cleanCSV,
		"separator hint":         "sep=;\n" + edit(cleanCSV, ",", ";"),
		"code fence":             "```csv\n" + cleanCSV + "```\n",
		"write.csv":              `"",` + edit(cleanCSV, "\n1200", "\n\"1\",1200", "\n15", "\n\"2\",15", "\n7", "\n\"3\",7"),
		"write.table":            edit(cleanCSV, "\n1200", "\nx,1200", "\n15", "\ny,15", "\n7", "\nz,7"),
		"single quotes":          edit(cleanCSV, "old mill", "'old mill'"),
		"separate accent":        strings.Replace(cleanCSV, "é", "e\u0301", 1),
		"no-break space":         edit(cleanCSV, " ", "\u00a0"),
		"UTF-8 mark":             "\ufeff" + cleanCSV,
		"UTF-16":                 encode(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), cleanCSV),
		"UTF-16 without a mark":  encode(t, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), cleanCSV),
		"Windows-1252":           encode(t, charmap.Windows1252, cleanCSV),
		"gzip":                   gzipped(cleanCSV),
	}
	for _, word := range []string{"", "NA", "N/A", "null", "NaN", "#N/A"} {
		variants["missing as "+word] = edit(cleanCSV, "?", word)
	}
	var readings []reading
	for name, text := range variants {
		readings = append(readings, reading{name: name, text: text, want: cleanGrid})
	}
	checkReadings(t, readings)
}

func TestCSVQuotes(t *testing.T) {
	checkReadings(t, []reading{
		{name: "separator", text: "x,y\n1,\"a,b\"\n", want: "x,y* | 1,<a,b>"},
		{name: "doubled", text: "x,y\n1,\"a \"\"b\"\"\"\n", want: `x,y* | 1,<a "b">`},
		{name: "backslashes", text: "x,y\n1,\"a \\\"b\\\"\"\n", want: `x,y* | 1,<a "b">`},
		{name: "last backslash", text: "x,y\n1,\"C:\\\"\n", want: `x,y* | 1,<C:\>`},
		{name: "inches", text: "x,y\n1,a 5\" nail\n", want: `x,y* | 1,<a 5" nail>`},
		{name: "line break", text: "x,y\n1,\"a\r\n\r\nb\"\n2,c\n", want: "x,y* | 1,<a\n\nb> | 2,<c>"},
		{name: "unquoted TSV", text: "x\ty\n\"Hi\" there\t1\n\"a\t2\nb\"\t3\n", want: `x,y* | <"Hi" there>,1 | <"a>,2 | <b">,3`},
		{
			name: "quoted TSV", text: "x\ty\n\"a\tb\"\t\"c\"\n\"\"\"d\"\"\"\t\"e \"\"\nf\"\n",
			want: "x,y* | <a\tb>,<c> | <\"d\">,<e \"\nf>",
		},
	})
}

func TestCSVHeaders(t *testing.T) {
	checkReadings(t, []reading{
		{name: "none", text: cleanRows, want: "#1,#2,#3,#4*" + cleanCells, notice: "line 1 is read as data"},
		{name: "none, under a title", text: "Sales\n" + cleanRows, want: "#1,#2,#3,#4*" + cleanCells, notice: "skipped 1 row"},
		{name: "none, decimal commas", text: "1,5;2,5\n3,5;4,5\n", want: "#1,#2* | 1.5,2.5 | 3.5,4.5"},
		{name: "none, with times", text: "a,2024-01-31 12:00\nb,2024-02-01 18:00\n", want: "#1,#2* | <a>,45322.5 | <b>,45323.75"},
		{name: "none, trailing separators", text: "1,2,\n3,4,\n", want: "#1,#2* | 1,2 | 3,4"},
		{name: "none, last column starts blank", text: strings.Repeat("1,2,\n", 300) + "3,4,5\n", want: "#1,#2,#3* | 3,4,5"},
		{name: "under long comments", text: strings.Repeat("# Terms of use, and more\n", 300) + "x;y\n1;2\n", want: "x,y* | 1,2"},
		{name: "none, padded, under a title", text: "A b c\n1, u, v\n2, u, w\n", want: "#1,#2,#3* | 1,<u>,<v> | 2,<u>,<w>"},
		{name: "pandas' numbers", text: ",0,1,2\n0,5,6,a\n", want: "0,1,2* | 5,6,<a>"},
		{name: "over words, under details", text: "Author,Kim,\n\np,q,r\ny,n,n\n", want: "p,q,r* | <y>,<n>,<n>"},
		{name: "over words", text: "p,q\ny,n\nn,n\n", want: "p,q* | <y>,<n> | <n>,<n>"},
		{name: "none, over words", text: "y,n\nn,n\ny,y\n", want: "#1,#2* | <y>,<n> | <n>,<n> | <y>,<y>"},
		{name: "name that is a category", text: "a,b\n1,a\n2,b\n", want: "a,b* | 1,<a> | 2,<b>"},
		{name: "forced", text: "1,2\n3,4\n", options: options{dataset.Header(true)}, want: "1,2* | 3,4"},
		{name: "denied", text: "p,q\ny,n\n", options: options{dataset.Header(false)}, want: "#1,#2* | <p>,<q> | <y>,<n>"},
		{name: "skipped lines", text: "9,9,9\n1,2\n", options: options{dataset.Skip(1)}, want: "#1,#2* | 1,2"},
		{name: "repeated names", text: "x,x,x (2),x\n1,2,3,4\n", want: "x,x (3),x (2),x (4)* | 1,2,3,4", notice: "renamed 2 columns"},
		{name: "repeated", text: "x,p,q\n1,a,a\nx,p,q\n2,a,a\n3,a,a\n", want: "x,p,q* | 1,<a>,<a> | 2,<a>,<a> | 3,<a>,<a>", notice: "skipped 1 repeat"},
		{name: "row like the names", text: "1,2\n1,2\n", options: options{dataset.Header(true)}, want: "1,2* | 1,2"},
		{name: "number sign in a name", text: "# of rooms,y\n1,2\n", want: "# of rooms,y* | 1,2"},
		{name: "number sign in a row", text: "x,y\na,1\n# b,2\n", want: "x,y* | <a>,1 | <# b>,2", notice: "line 3 starts with #"},
		{name: "blank name", text: "x,,y\n1,2,3\n", want: "x,#2,y* | 1,2,3"},
		{name: "odd separator", text: "x:y\n1:2\n", options: options{dataset.Separator(':')}, want: "x,y* | 1,2"},
		{name: "named encoding", text: encode(t, charmap.Windows1251, "x,y\n1,да\n"), options: options{dataset.Encoding("windows-1251")}, want: "x,y* | 1,<да>"},
	})

	rows := repeat(12, func(i int) string { return fmt.Sprintf("%d.5,9.25,0.5,%c", i, 'a'+i%2) })
	for first, want := range map[string]string{
		"0,1,2,3":             "0",
		"2019,2020,2021,kind": "2019",
		"5.1,3.5,1.4,rare":    "#1",
		"1,2,3,a":             "#1",
	} {
		if got := open(t, first+"\n"+rows).Summary().Columns[0].Name; got != want {
			t.Errorf("under %q the first column is %q, want %q", first, got, want)
		}
	}
}

func TestDamagedCSV(t *testing.T) {
	long := "x,y,kind\n" + repeat(3000, func(i int) string { return fmt.Sprint(i, ",2,setosa") })
	packed := gzipped(long)
	checkRefusals(t, []refusal{
		{name: "empty", text: "", want: "the file is empty"},
		{name: "blank", text: "\ufeff \r\n\n", want: "the file is empty"},
		{name: "header only", text: cleanHeader, want: "no rows of data"},
		{name: "one column", text: "x\n1\n2\n", want: "only one column...separator option"},
		{name: "short row", text: "a,b,c\n1,2\n3,4,5\n6,7,8\n", want: "line 2 has 2 cells, but the table has 3 columns"},
		{name: "long row", text: "a,b,c\n1,2,3\n4,5,6\n7,8,9,10\n", want: "line 4 has 4 cells...quotes"},
		{name: "short first row", text: "1\n3,4,5\n6,7,8\n", want: "line 1 has 1 cell...skip option"},
		{name: "every row short", text: "a,b,c\n1,2\n3,4\n", want: "line 1 has 3 cells"},
		{name: "every row long", text: "a,b,c\n1.5,2,3,4\n2.5,6,7,8\n", want: "line 1 has 3 cells"},
		{name: "late short row", text: long + "1,2\n", want: "line 3002 has 2 cells"},
		{name: "footnote", text: long + "\nSource: a survey\n", want: "line 3003...footnote"},
		{name: "all skipped", text: cleanCSV, options: options{dataset.Skip(9)}, want: "skip option leaves nothing of the file's 4 lines"},
		{name: "tar", text: "a.csv" + strings.Repeat("\x00", 252) + "ustar\x00" + long, want: "tar archive"},
		{name: "cut in a row", text: long + "1,", want: "line 3002...truncated"},
		{name: "cut in a label", text: long + "1,2,set", want: `line 3002, column 3 ("kind"): "set"...truncated`},
		{name: "cut in quotes", text: long + `1,2,"set`, want: "line 3002, column 3...never closed"},
		{name: "lost quote", text: "x,y\n1,\"a\n2,\"b\"\n3,c\n4,c\n", want: "line 2, column 2...closes before"},
		{name: "cut gzip", text: packed[:len(packed)/2], want: "compressed data is truncated"},
		{name: "gzip without its checksum", text: packed[:len(packed)-4], want: "compressed data is truncated"},
		{name: "binary", text: strings.Repeat("\x00\x01\x02,\xff\n", 50), want: "not a text file"},
		{name: "zeros", text: strings.Repeat("\x00", 2<<20), want: "not a text file"},
		{name: "workbook", text: "PK\x03\x04rest", want: "package dataset/xlsx"},
		{name: "web page", text: "<!DOCTYPE html>\n<p>a, b</p>\n", want: "looks like HTML"},
		{name: "header in doubt", text: "a,b,c\na,x,y\nd,x,y\n", want: "line 1...header option"},
		{name: "too wide", text: strings.Repeat("1,", 250_000) + "1\n", want: "limit of 250000 columns"},
		{name: "endless line", text: gzipped(strings.Repeat("1", 33<<20)), want: "line 1 is longer than the limit of 32 MiB"},
	})
}

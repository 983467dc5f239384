package dataset

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/golearnelm/elm/dataset/internal/arff"
	"github.com/golearnelm/elm/dataset/internal/csv"
	"github.com/golearnelm/elm/dataset/internal/jsonl"
	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/dataset/internal/libsvm"
	"github.com/golearnelm/elm/dataset/internal/source"
	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/data/cell"
)

var headReaders = map[string]layout.Reader{
	formatCSV: csv.ReadHead, formatARFF: arff.ReadHead, formatLIBSVM: libsvm.ReadHead, formatJSONL: jsonl.ReadHead,
}

// readHead finds the format and the columns.
func readHead(ctx context.Context, file *source.File, s *settings) (format string, head *layout.Layout, err error) {
	format, read, err := findReader(ctx, file, s)
	if err != nil {
		return "", nil, err
	}
	if s.Sheet != "" && format != formatXLSX {
		return "", nil, advice.Errorf("%v is for workbooks, but the format is %s", advice.Option("sheet"), format)
	}
	s.SeveralColumns = len(s.ignored)+len(s.targets) > 0
	head, err = read(ctx, file, s.Hints)
	if err == nil && head.Separator == 0 { // A row of CSV may have several lines, so its parser decides.
		head.KeepGoing = s.KeepGoing
	}
	return format, head, err
}

func findReader(ctx context.Context, file *source.File, s *settings) (format string, read layout.Reader, err error) {
	for _, r := range s.readers {
		if r.Read != nil && (s.format == r.Name || s.format == "" && file.HasPrefix(r.Magic)) {
			return r.Name, r.Read, nil
		}
	}
	if s.format != "" && headReaders[s.format] == nil {
		return "", nil, fmt.Errorf("the format %s needs the option Using(%[1]s.Reader())", s.format)
	}
	lines, err := file.Head(ctx, s.Skip)
	if err != nil {
		return "", nil, err
	}
	format, err = detectFormat(lines, s)
	return format, headReaders[format], err
}

// detectFormat judges by the first lines that are not comments.
func detectFormat(lines *source.Lines, s *settings) (string, error) {
	const enough = 20
	format, seen := formatCSV, 0
	for seen < enough {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return "", err
		}
		line = cell.Trim(line)
		switch {
		case len(line) == 0:
		case s.format != "":
			return s.format, nil
		case arff.IsDeclaration(line):
			return formatARFF, nil
		case s.Separator != 0:
			return formatCSV, nil
		case line[0] == '%' || jsonl.IsComment(line) || source.IsFence(line):
			seen = max(seen, 1)
		case seen <= 1 && jsonl.StartsObject(line):
			return formatJSONL, nil
		case seen <= 1 && isMarkup(line):
			return "", advice.Errorf("line %d: %s looks like HTML, XML or JSON, where CSV, ARFF, LIBSVM or one JSON object on each line is needed; if it is one of these, set %v",
				lines.Number, cell.Quote(line), advice.Option("format"))
		case libsvm.HasPairs(line):
			return formatLIBSVM, nil
		case cell.IsNumber(line): // It may be a LIBSVM row of zeros.
			seen++
		default:
			number, text := lines.Number, cell.Quote(line)
			if libsvm.Follows(lines) {
				return "", advice.Errorf("line %d: %s is not a LIBSVM row, as the lines below it are; correct it, or set %v",
					number, text, advice.Pair{First: "skip", Link: "or", Second: "format"})
			}
			return format, nil
		}
	}
	if seen == 0 && s.Skip > 0 && lines.Number > 0 {
		return "", advice.Errorf("%v leaves nothing of the file's %s", advice.Option("skip"), layout.Count(lines.Number, "line"))
	} else if seen == 0 {
		return "", errors.New("the file is empty")
	}
	return format, nil
}

func isMarkup(line []byte) bool {
	start := bytes.ToLower(line[:min(len(line), 16)])
	return string(line) == "[" || string(line) == "{" ||
		slices.ContainsFunc([]string{"<!doctype", "<html", "<?xml", "[{", "[["}, func(prefix string) bool {
			return bytes.HasPrefix(start, []byte(prefix))
		})
}

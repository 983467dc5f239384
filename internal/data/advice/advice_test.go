package advice

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

func TestRestateRenamesOnlyTypedArguments(t *testing.T) {
	inner := Errorf("column %q: %w; raise %v, or give %v", "MaxMemory", io.EOF, Setting("MaxMemory"), Option("skip"))
	err := errors.Join(fmt.Errorf("a.csv: %w", Errorf("line %d, %w", 3, inner)), io.ErrClosedPipe)
	flags := Words{
		Setting: func(s Setting) string { return "--" + strings.ToLower(string(s)) },
		Option:  func(o Option) string { return "--" + string(o) },
	}
	const start, end = `a.csv: line 3, column "MaxMemory": EOF; `, "\nio: read/write on closed pipe"
	if want := start + "raise MaxMemory, or give the skip option" + end; err.Error() != want || (Words{}).Restate(err) != want {
		t.Errorf("the library says %q, want %q", err, want)
	}
	if got, want := flags.Restate(err), start+"raise --maxmemory, or give --skip"+end; got != want {
		t.Errorf("the command says %q, want %q", got, want)
	}
	if !errors.Is(err, io.EOF) {
		t.Error("the cause is lost")
	}
}

func TestPair(t *testing.T) {
	err := Errorf("%v; %v", Pair{"target", "and", "ignore"}, Pair{"skip", "or", "header"})
	got := err.Error() + "; " + Words{Option: func(o Option) string { return "--" + string(o) }}.Restate(err)
	if want := "the target and the ignore option; the skip or header option; --target and --ignore; --skip or --header"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

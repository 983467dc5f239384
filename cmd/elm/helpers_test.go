package main

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	iris   = "../../testdata/iris.csv"
	quakes = "../../testdata/quakes.csv"
	votes  = "../../testdata/house-votes.csv"
)

// An outcome is what a run of the command leaves.
type outcome struct {
	code     int
	out, err string
}

// elm runs the command in this process. The words of args are its arguments.
func elm(t *testing.T, args ...string) outcome {
	t.Helper()
	var out, err bytes.Buffer
	code := newApp(&out, &err).run(t.Context(), words(args))
	return outcome{code, out.String(), err.String()}
}

// words splits the arguments that begin with a flag, and so are not paths.
func words(args []string) (all []string) {
	for _, arg := range args {
		if strings.HasPrefix(arg, "--") {
			all = append(all, strings.Fields(arg)...)
		} else if arg != "" {
			all = append(all, arg)
		}
	}
	return all
}

func succeed(t *testing.T, args ...string) outcome {
	t.Helper()
	o := elm(t, args...)
	if o.code != 0 {
		t.Fatalf("elm %s: exit code %d: %s", strings.Join(args, " "), o.code, o.err)
	}
	return o
}

// refuse checks that the command fails with a message, and prints no result.
func refuse(t *testing.T, code int, message string, args ...string) {
	t.Helper()
	if o := elm(t, args...); o.code != code || o.out != "" || !strings.Contains(o.err, message) {
		t.Errorf("elm %s: got %+v, want exit code %d and the message %q", strings.Join(args, " "), o, code, message)
	}
}

// object runs the command with --json, and returns the one object that it prints.
func object(t *testing.T, args ...string) (o map[string]any) {
	t.Helper()
	out := succeed(t, append(args, "--json")...).out
	if err := json.Unmarshal([]byte(out), &o); err != nil {
		t.Fatalf("%v in %s", err, out)
	}
	return o
}

// checkKeys compares some values of an object as text.
func checkKeys(t *testing.T, o map[string]any, want map[string]string) {
	t.Helper()
	for key, value := range want {
		if got := fmt.Sprint(o[key]); got != value {
			t.Errorf("%s is %s, want %s", key, got, value)
		}
	}
}

// train returns the path of a small model.
func train(t *testing.T, data string, flags ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "model.elm")
	succeed(t, append([]string{"train", data, "--neurons 20 --out", path}, flags...)...)
	return path
}

func predict(t *testing.T, args ...string) [][]string {
	t.Helper()
	return must(csv.NewReader(strings.NewReader(succeed(t, append([]string{"predict"}, args...)...).out)).ReadAll())
}

// file returns the path of a new file.
func file(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "data")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func content(path string) string { return string(must(os.ReadFile(path))) }

// lines returns a header and n rows.
func lines(header string, n int, row func(i int) string) string {
	var b strings.Builder
	fmt.Fprintln(&b, header)
	for i := range n {
		fmt.Fprintln(&b, row(i))
	}
	return b.String()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

package main

import (
	"bufio"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
)

// writeRows writes a CSV file of 20 features and two classes.
func writeRows(b *testing.B, rows int) string {
	path := filepath.Join(b.TempDir(), "rows.csv")
	f := must(os.Create(path))
	defer f.Close()
	w, random := bufio.NewWriter(f), rand.New(rand.NewPCG(1, 2))
	var x [20]float64
	for j := range x {
		fmt.Fprintf(w, "x%d,", j+1)
	}
	fmt.Fprintln(w, "class")
	for range rows {
		line := w.AvailableBuffer()
		for j := range x {
			x[j] = random.NormFloat64()
			line = append(strconv.AppendFloat(line, x[j], 'f', 3, 64), ',')
		}
		must(w.Write(line))
		fmt.Fprintln(w, x[0]*x[1]+x[2]+x[3] > random.NormFloat64()/2)
	}
	if err := w.Flush(); err != nil {
		b.Fatal(err)
	}
	return path
}

// BenchmarkStream gives the time and the peak resident memory of a process that
// tunes and trains on a stream. The larger file takes 400 MB of disk.
func BenchmarkStream(b *testing.B) {
	for _, rows := range []int{300_000, 3_000_000} {
		b.Run(fmt.Sprint("rows=", rows), func(b *testing.B) {
			data := writeRows(b, rows)
			var peak int64 // KiB
			for b.Loop() {
				cmd := process(b, "train", data, "--stream --neurons 500 --out model.elm")
				if out, err := cmd.CombinedOutput(); err != nil {
					b.Fatalf("%v: %s", err, out)
				}
				peak = max(peak, int64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)) //nolint:unconvert // it has 32 bits on some systems
			}
			b.ReportMetric(float64(peak)*1024/1e6, "peak-MB")
		})
	}
}

package sparsemodel_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/golearnelm/elm/sparsemodel"
)

// frame returns the file of a body, with a true checksum.
func frame(version uint32, size uint64, body []byte) []byte {
	file := binary.LittleEndian.AppendUint32([]byte("ELMMODEL"), version)
	file = append(binary.LittleEndian.AppendUint64(file, size), body...)
	sum := sha256.Sum256(file)
	return append(file, sum[:]...)
}

func framed(body []byte) []byte { return frame(3, uint64(len(body)), body) }

func bodyOf(file []byte) []byte { return file[20 : len(file)-sha256.Size] }

// pack encodes integers, floats and strings as docs/model-file.md describes.
func pack(values ...any) (data []byte) {
	for _, v := range values {
		switch v := v.(type) {
		case int:
			data = binary.AppendUvarint(data, uint64(v))
		case float64:
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(v))
		case string:
			data = append(append(data, pack(len(v))...), v...)
		}
	}
	return data
}

func TestTheDocumentedLayout(t *testing.T) {
	core := pack(
		2, // features
		"colour", 2, "red", "blue", 2, 0.25, 0.75, 2, 0.0, 0.0, 2, 1.0, 1.0,
		"size", 0, 1, 5.0, 1, 4.0, 1, 0.5,
		1, "sold", 2, "0", "1", 1, // targets, classes, which are numbers
		6, 2, // Power, of degree 2
		3, 10.0, 20.0, 30.0, 1, 1.0, // input weights and biases
		2, 0, 1, 1, 0, 1, 3.0, // B
		1, -7.0, 2.0, // intercept and sharpness
	)
	settings := string(pack(2, "a", "b", 2, "1", "2"))
	file := framed(slices.Concat(core, pack(0, 0, 1, "settings", 1, settings))) // no required section, and one to skip
	m, score := must(read(file)), []float64{0}
	must(0, m.Scores(score, []float64{m.Category(0, "blue"), 8}))
	const z = 10*(8-4)*0.5 + 30 + 1
	if want := 3*z*z - 7; score[0] != want || !m.NumericClasses() || m.Settings()["b"] != "2" {
		t.Errorf("the score is %v, want %v, from %+v", score[0], want, m.Spec())
	}
	if !bytes.Equal(fileOf(m), file) {
		t.Error("the model is written in another way")
	}

	later := framed(slices.Concat(core, pack(0, 0, 2, "later", "settings", 2, "?", settings)))
	first := slices.Concat(core, []byte(settings))
	for name, other := range map[string][]byte{"a section to skip": later, "version 1": frame(1, uint64(len(first)), first)} {
		if !bytes.Equal(fileOf(must(read(other))), file) {
			t.Errorf("with %s it is another model", name)
		}
	}
	refused(t, "a required section", failure(read(framed(slices.Concat(core, pack(1, "later", 1, "?", 0, 0))))), `unknown section "later"`)
}

func TestALoadedModelPredictsTheSameBits(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.elm")
	for g := range sparsemodel.Power + 1 {
		s := shape{g, mixed, 11 * int(g), int(g) % 4}
		m, x := s.model(), s.rows(30, 0.2)
		must(0, m.Save(path))
		loaded := must(sparsemodel.Load(path))
		if !mat.Equal(must(loaded.BatchScores(x)), must(m.BatchScores(x))) || !bytes.Equal(fileOf(loaded), fileOf(m)) {
			t.Errorf("%v: the loaded model differs", g)
		}
	}
}

func TestDamagedFilesAreRefused(t *testing.T) {
	file := fileOf(shape{sparsemodel.Sigmoid, mixed, 3, 3}.model())
	body := bodyOf(file)
	for n := 1; n < len(file); n++ {
		refused(t, "a truncated file", failure(read(file[:n])), "truncated")
	}
	for n := range body {
		refused(t, "a truncated body", failure(read(framed(body[:n]))), "corrupt")
	}
	for i := range file {
		for bit := range 8 {
			altered := slices.Clone(file)
			altered[i] ^= 1 << bit
			refused(t, "a flipped bit", failure(read(altered)), "file")
		}
	}
	refused(t, "no bytes", failure(read(nil)), "not an ELM model")
	refused(t, "text", failure(read([]byte("a,b\n1,2\n"))), "not an ELM model")
	refused(t, "a longer file", failure(read(append(slices.Clone(file), 0))), "longer")
	refused(t, "a longer body", failure(read(framed(append(slices.Clone(body), 0)))), "corrupt")
	refused(t, "version 0", failure(read(frame(0, uint64(len(body)), body))), "corrupt")
	refused(t, "version 4", failure(read(frame(4, uint64(len(body)), body))), "version 4, which is newer")
}

func TestASmallFileCannotTakeMuchMemory(t *testing.T) {
	repeat := func(n int, v any) []byte { return append(pack(n), bytes.Repeat(pack(v), n)...) }
	const n = 20000 // neurons and outputs, whose dense B would take 3 GB
	for cause, file := range map[string][]byte{
		"truncated":  frame(1, 1<<30, nil),
		"header":     frame(1, 1<<63, nil),
		"malformed":  framed(pack(math.MaxInt32)),
		"corrupt":    framed(pack(0, 0, 0, 0, 0, 0, math.MaxInt32)),
		"too sparse": framed(slices.Concat(pack(0), repeat(n, "y"), pack(0, 0, 0, 0, 0), repeat(n, 0.0), repeat(n+1, 0), pack(0, 0), repeat(n, 0.0), pack(0.0, 0, 0, 0, 0))),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		refused(t, "Read", failure(read(file)), cause)
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 8<<20 {
			t.Errorf("%s: %d bytes took %d", cause, len(file), after.TotalAlloc-before.TotalAlloc)
		}
	}
}

func TestAFailedSaveLeavesTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path, m := filepath.Join(dir, "model.elm"), shape{categories: mixed, neurons: 3}.model()
	must(0, m.Save(path))
	refused(t, "an empty model", new(sparsemodel.Model).Save(path), path)
	if !bytes.Equal(must(os.ReadFile(path)), fileOf(m)) || len(must(os.ReadDir(dir))) != 1 {
		t.Error("the folder changed")
	}
	if _, err := sparsemodel.Load(path + "2"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
}

func seeds() (files [][]byte) {
	for g := range sparsemodel.Power + 1 {
		files = append(files, fileOf(shape{g, mixed[:2], int(g) % 3, int(g) % 4}.model()))
	}
	return files
}

// useIfAccepted checks that a file is refused, or else is a model that can be
// saved, and predicts finite numbers or errors.
func useIfAccepted(t *testing.T, file []byte) {
	m, err := read(file)
	if err != nil {
		return
	}
	if saved := fileOf(m); !bytes.Equal(fileOf(must(read(saved))), saved) {
		t.Error("the model changes when it is saved")
	}
	row, scores, p := make([]float64, len(m.Features())), make([]float64, m.Outputs()), make([]float64, len(m.Classes()))
	if m.Scores(scores, row) == nil && (floats.HasNaN(scores) || math.IsInf(floats.Norm(scores, math.Inf(1)), 1)) {
		t.Errorf("the scores are %v", scores)
	}
	if m.Probabilities(p, row) == nil && (!(math.Abs(floats.Sum(p)-1) < 1e-9) || m.Classes()[floats.MaxIdx(p)] != must(m.Label(row))) {
		t.Errorf("the probabilities are %v", p)
	}
}

func FuzzRead(f *testing.F) {
	for _, file := range seeds() {
		f.Add(file)
	}
	f.Fuzz(useIfAccepted)
}

// FuzzBody gets past the checksum, which stops nearly all that FuzzRead tries.
func FuzzBody(f *testing.F) {
	for _, file := range seeds() {
		f.Add(bodyOf(file))
	}
	f.Fuzz(func(t *testing.T, body []byte) { useIfAccepted(t, framed(body)) })
}

package onnx_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/golearnelm/elm/onnx"
	"github.com/golearnelm/elm/sparsemodel"
)

func TestSavedModelsExportRepeatably(t *testing.T) {
	for name, m := range savedModels() {
		file, err := onnx.Marshal(m)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if !bytes.Equal(file, must(onnx.Marshal(m))) {
			t.Errorf("%s: two exports differ", name)
		}
	}
}

func TestRefusals(t *testing.T) {
	named := func(name string) *sparsemodel.Model {
		spec := smallModels()["one number"].Spec()
		spec.Features[0].Name = name
		return must(sparsemodel.New(spec))
	}
	for want, m := range map[string]*sparsemodel.Model{
		"the model is empty":        nil,
		`feature 1 is named ""`:     named(""),
		`feature 1 is named "\xff"`: named("\xff"),
	} {
		_, err := onnx.Marshal(m)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}

func TestDocumentedPythonRuns(t *testing.T) {
	_, rest, _ := strings.Cut(string(must(os.ReadFile("../docs/serving.md"))), "```python\n")
	program, _, _ := strings.Cut(rest, "```")
	cmd := exec.Command(needPython(t), "-c", program)
	cmd.Dir = t.TempDir()
	file := must(onnx.Marshal(savedModels()["v1-iris.elm"]))
	must(0, os.WriteFile(filepath.Join(cmd.Dir, "iris.onnx"), file, 0o600))
	out, err := cmd.CombinedOutput()
	if err != nil || !regexp.MustCompile(`(?m)^\S*setosa \{.*\n\S*virginica \{`).Match(out) {
		t.Errorf("the program printed %s, with the error %v", out, err)
	}
}

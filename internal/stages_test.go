// Package internal has the stages of the pipeline, which docs/contributing.md describes.
package internal

import (
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// stages lists the library's folders in the order of the data. A package may import those
// in its own folder, and in earlier ones.
var stages = []string{
	"parallel", "internal/memory", "internal/kernel", "shim", "internal/wire", "internal/data", "optim",
	"internal/split", "internal/network", "internal/encode", "internal/survey", "internal/objective", "internal/assess",
	"sparsemodel", "internal/method", "internal/train", "onnx", "dataset", "golearnelm",
}

// withGolearn are the only folders that may import golearn, which a service must not need.
var withGolearn = []string{"internal/data/grid", "dataset", "golearnelm"}

func within(folders []string, path string) int {
	return slices.IndexFunc(folders, func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") })
}

func TestEveryFolderIsAStage(t *testing.T) {
	entries, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range entries {
		if entry.IsDir() && !slices.Contains(stages, "internal/"+entry.Name()) {
			t.Errorf("internal/%s is no stage; nest it under the one that owns it", entry.Name())
		}
	}
}

func TestDataGoesOneWay(t *testing.T) {
	err := fs.WalkDir(os.DirFS(".."), ".", func(path string, entry fs.DirEntry, err error) error {
		stage := within(stages, path)
		if err != nil || !entry.IsDir() || stage < 0 {
			return err
		}
		p, _ := build.ImportDir(filepath.Join("..", path), 0) // a folder without Go files imports nothing
		for _, imported := range p.Imports {
			own, ours := strings.CutPrefix(imported, "github.com/golearnelm/elm/")
			later := ours && (within(stages, own) > stage || within(stages, own) < 0)
			golearn := strings.Contains(imported, "sjwhitworth/golearn") || ours && within(withGolearn, own) >= 0
			if later || golearn && within(withGolearn, path) < 0 {
				t.Errorf("%s imports %s", path, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

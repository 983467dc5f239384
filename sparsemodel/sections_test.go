package sparsemodel

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

// A saved file is what holds a section's layout still from one release to the next.
func TestEverySectionIsInASavedModel(t *testing.T) {
	paths, _ := filepath.Glob("../testdata/models/*.elm")
	saved := make(map[string]bool)
	for _, path := range paths {
		m, err := Load(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range format.Sections {
			saved[s.Name] = saved[s.Name] || s.Needed(&m.spec)
		}
		var again bytes.Buffer
		_, err = m.WriteTo(&again)
		file, _ := os.ReadFile(path)
		if err != nil || file[8] == 3 && !bytes.Equal(again.Bytes(), file) {
			t.Errorf("%s is written in another way (%v)", path, err)
		}
	}
	for _, s := range format.Sections {
		if !saved[s.Name] {
			t.Errorf("no model in testdata has the section %q", s.Name)
		}
	}
}

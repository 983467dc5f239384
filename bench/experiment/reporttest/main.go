package reporttest

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

// Main runs the main function of a program that reads the folder testdata, and returns
// what it printed. The program runs in a temporary folder, with a copy of the given file there.
func Main(t *testing.T, main func(), dataFile string) Report {
	t.Helper()
	data, err := os.ReadFile(dataFile)
	if err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	return Output(t, func(w io.Writer) error {
		if err := os.Mkdir("testdata", 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join("testdata", filepath.Base(dataFile)), data, 0o600); err != nil {
			return err
		}
		out, err := os.Create("stdout")
		if err != nil {
			return err
		}
		defer out.Close()
		defer func(stdout *os.File) { os.Stdout = stdout }(os.Stdout)
		os.Stdout = out
		main()
		if _, err := out.Seek(0, io.SeekStart); err != nil {
			return err
		}
		_, err = io.Copy(w, out)
		return err
	})
}

package wire

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"
)

func TestFrames(t *testing.T) {
	format := Format[string]{Name: "test", Magic: "ELMTESTS", Core: (*Codec).String}
	var written bytes.Buffer
	_, err := format.Write(&written, new("body"))
	check(t, err)
	file, body := written.Bytes(), ""
	if err := format.Read(iotest.OneByteReader(bytes.NewReader(file)), &body); err != nil || body != "body" {
		t.Errorf("it reads %q, with the error %v", body, err)
	}
	for _, n := range []int{3, len(file) - 3} {
		if err := format.Read(io.MultiReader(bytes.NewReader(file[:n]), iotest.ErrReader(os.ErrClosed)), &body); !errors.Is(err, os.ErrClosed) {
			t.Errorf("a failure after %d bytes gives %v", n, err)
		}
	}
	other := Format[string]{Name: "other", Magic: "ELMOTHER"}
	if err := other.Read(bytes.NewReader(file), &body); err == nil || err.Error() != "not an ELM other file" {
		t.Errorf("another kind of file gives %v", err)
	}
}

// halfway writes a little, and then fails.
type halfway struct{}

func (halfway) WriteTo(w io.Writer) (int64, error) {
	n, _ := io.WriteString(w, "half")
	return int64(n), io.ErrShortWrite
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("the file holds %q (%v), want %q", got, err, want)
	}
}

func TestAFailedSaveChangesNothing(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	check(t, SaveFile(path, strings.NewReader("old")))
	if err := SaveFile(path, halfway{}); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("the error is %v", err)
	}
	for _, bad := range []string{dir, filepath.Join(dir, "absent", "file")} {
		if err := SaveFile(bad, strings.NewReader("new")); err == nil || !strings.Contains(err.Error(), bad) || strings.Contains(err.Error(), ".tmp") {
			t.Errorf("saving %s gives %v", bad, err)
		}
	}
	holds(t, path, "old")
	if entries, _ := os.ReadDir(dir); len(entries) != 1 {
		t.Errorf("the folder holds %v", entries)
	}
}

// blocking writes its text, and meanwhile puts a folder in the way of the rename.
type blocking struct{ path, text string }

func (b blocking) WriteTo(w io.Writer) (int64, error) {
	n, err := io.WriteString(w, b.text)
	return int64(n), errors.Join(err, os.Mkdir(b.path, 0o777))
}

func TestAFailedRenameKeepsTheNewFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	err := SaveFile(path, blocking{path, "new"})
	kept, ok := errors.AsType[*KeptError](err)
	if !ok || !strings.Contains(err.Error(), kept.Path) {
		t.Fatalf("the error is %v", err)
	}
	holds(t, kept.Path, "new")
}

func TestSaveKeepsLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("links and permissions differ on Windows")
	}
	path, link := filepath.Join(t.TempDir(), "file"), filepath.Join(t.TempDir(), "link")
	check(t, os.WriteFile(path, []byte("old"), 0o600))
	check(t, os.Symlink(path, link))
	check(t, SaveFile(link, strings.NewReader("new")))
	holds(t, path, "new")
	info, err := os.Stat(path)
	if check(t, err); info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}

// Package docs has the manual, and the tests that keep its links and programs true.
package docs

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	repository = os.DirFS("..")

	codeBlock   = regexp.MustCompile("(?ms)^```.*?^```")
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.+)$`)
	punctuation = regexp.MustCompile(`[^\pL\pN _-]`)
	pageName    = regexp.MustCompile(`docs/[\w-]+\.md(#[\w-]+)?`)
)

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := fs.ReadFile(repository, name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// prose returns a Markdown file without its code blocks.
func prose(t *testing.T, name string) string {
	t.Helper()
	return codeBlock.ReplaceAllString(read(t, name), "")
}

// files returns the repository's files with that extension, outside hidden folders.
func files(t *testing.T, extension string) []string {
	t.Helper()
	var names []string
	err := fs.WalkDir(repository, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case path.Ext(name) == extension:
			names = append(names, name)
		}
		return nil
	})
	if err != nil || len(names) == 0 {
		t.Fatalf("found %d files of type %s: %v", len(names), extension, err)
	}
	return names
}

// anchors returns the names that GitHub gives to a page's headings.
func anchors(t *testing.T, page string) []string {
	t.Helper()
	var names []string
	for _, match := range heading.FindAllStringSubmatch(prose(t, page), -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(match[1]), "")
		names = append(names, strings.ReplaceAll(words, " ", "-"))
	}
	return names
}

// checkLink checks a target in the file from, whose path is relative to the folder dir.
func checkLink(t *testing.T, from, dir, target string) {
	t.Helper()
	name, anchor, _ := strings.Cut(target, "#")
	file := from
	if name != "" {
		file = path.Join(dir, name)
	}
	if _, err := fs.Stat(repository, file); err != nil {
		t.Errorf("%s links to %s: %v", from, target, err)
	} else if anchor != "" && !slices.Contains(anchors(t, file), anchor) {
		t.Errorf("%s links to %s: no such heading", from, target)
	}
}

func TestLinksResolve(t *testing.T) {
	for _, page := range files(t, ".md") {
		for _, match := range link.FindAllStringSubmatch(prose(t, page), -1) {
			if !strings.Contains(match[1], "://") {
				checkLink(t, page, path.Dir(page), match[1])
			}
		}
	}
}

func TestPagesNamedInGoSourceExist(t *testing.T) {
	for _, source := range files(t, ".go") {
		for _, target := range pageName.FindAllString(read(t, source), -1) {
			checkLink(t, source, ".", target)
		}
	}
}

func TestTheREADMEHasTheExamplePrograms(t *testing.T) {
	for _, source := range []string{"examples/crossvalidate/main.go", "examples/readme/main.go"} {
		_, program, _ := strings.Cut(read(t, source), "\npackage main\n")
		if !strings.Contains(read(t, "README.md"), "```go\npackage main\n"+program+"```\n") {
			t.Errorf("the README's program differs from %s", source)
		}
	}
}

package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// releasedFile has a line for each command line below, with the flags or the JSON
// keys that it gave in the release at commit 1ffe171.
const releasedFile = "testdata/released.txt"

var released = flag.String("released", "", "write "+releasedFile+" from the release whose command is this `PROGRAM`")

// withdrawn reports whether a flag or a key of the release is gone on purpose. Each has
// its step in CHANGELOG.md.
func withdrawn(command, name string) bool {
	// The refined model had GR-ELM's settings, as "unused".
	unused := regexp.MustCompile(`^\.settings\.(c|lambda1|lambda2|loss|rho|scaling|tolerance|weight_scale|intercept|scale_targets):string$`)
	return strings.Contains(command, "REFINED") && unused.MatchString(name)
}

// awkwardTable has a date, a category, a missing word and a column of IDs.
var awkwardTable = lines("day,town,note,x,w,y", 60, func(i int) string {
	return fmt.Sprintf("%02d/01/2024,%c,row%d,%d,%d,%c", 1+i%28, 'a'+i%3, i, i%7-1, 1+i%2, 'p'+i%2)
})

// releasedLines returns command lines that between them give every flag and key.
// Words in capitals stand for files.
func releasedLines() []string {
	const small, fixed = " --neurons 8", " --neurons 8 --weight-scale 1 --c 10"
	all := []string{
		"help describe", "help train", "help eval", "help predict", "help cv", "help inspect", "help",
		"help update", "help importance", "help export",
		"describe AWKWARD", "describe QUAKES",
		"cv IRIS --folds 2" + small, "cv QUAKES --folds 2 --target depth,mag" + small,
		"cv AWKWARD --folds 2 --group town --model elm" + fixed, "cv AWKWARD --folds 2 --time day --model elm" + fixed,
	}
	for _, training := range []string{
		"IRIS" + small,
		"LABELS --task multilabel --target a,b --model elm --precision single" + small,
		"AWKWARD --positive q --threshold f1 --model elm" + small,
		"AWKWARD --missing -1 --weight-column w --balanced --class-weight p=2 --tuning-folds 2 --model elm" + small,
		"QUAKES --model elm --loss absolute --max-iterations 5" + fixed,
		"IRIS --model elm --c-grid 1,10 --weight-scale-grid 0.5,1 --stream" + small,
		"IRIS --model grelm --lambda1-grid 0.1,1 --max-neurons 5 --max-iterations 50" + small,
		"QUAKES --model grelm --lambda1 0.1 --paper-stop" + fixed,
		"IRIS --model dgrelm --lambda1 0.1 --lambda2-per-shard" + fixed,
		"QUAKES --model dgrelm --exact" + small,
		"IRIS --model kernel --kernel polynomial --gamma-grid 0.1,1",
		"IRIS --model kernel --target 1 --gamma 1 --c 1",
		"QUAKES --model gd --max-iterations 5 --holdout 0.2 --patience 2" + small,
		"QUAKES --model lm --max-iterations 2 --all-weights" + small,
	} {
		all = append(all, "train "+training+" --out MODEL", "inspect MODEL", "eval MODEL "+strings.Fields(training)[0])
	}
	return append(all,
		"train QUAKES --target depth,mag --out REFINED"+small, "inspect REFINED", "eval REFINED QUAKES", "importance REFINED QUAKES",
		"train IRIS --model elm --statistics STATISTICS --out MODEL"+fixed, "update STATISTICS IRIS --out MODEL", "importance MODEL IRIS")
}

func TestReleasedFlagsAndKeysRemain(t *testing.T) {
	if *released != "" {
		writeReleased(t)
	}
	commands, recorded := releasedLines(), strings.Split(strings.TrimSpace(content(releasedFile)), "\n")
	if len(recorded) != len(commands) {
		t.Fatalf("%s has %d lines for %d commands", releasedFile, len(recorded), len(commands))
	}
	offers := newSurvey(t, func(args []string) string { return succeed(t, args...).out })
	for i, command := range commands {
		promised, ok := strings.CutPrefix(recorded[i], command+"\t")
		if !ok {
			t.Fatalf("line %d of %s is not for %q", i+1, releasedFile, command)
		}
		offered := offers(command)
		for name := range strings.FieldsSeq(promised) {
			if !slices.Contains(offered, name) && !withdrawn(command, name) {
				t.Errorf("elm %s no longer has %s", command, name)
			}
		}
	}
}

func writeReleased(t *testing.T) {
	offers := newSurvey(t, func(args []string) string { return string(must(exec.Command(*released, args...).Output())) })
	var text strings.Builder
	for _, command := range releasedLines() {
		fmt.Fprintf(&text, "%s\t%s\n", command, strings.Join(offers(command), " "))
	}
	if err := os.WriteFile(releasedFile, []byte(text.String()), 0o644); err != nil {
		t.Fatal(err)
	}
}

// newSurvey returns a function that runs a command line, and lists the flags in
// its help or the keys in its JSON.
func newSurvey(t *testing.T, run func(args []string) string) func(command string) []string {
	files := map[string]string{
		"IRIS": iris, "QUAKES": quakes, "AWKWARD": file(t, awkwardTable),
		"LABELS": file(t, lines("x,a,b", 40, func(i int) string { return fmt.Sprintf("%d,%d,%d", i%10, i%10/5, i%2) })),
	}
	for _, name := range []string{"MODEL", "REFINED", "STATISTICS"} {
		files[name] = filepath.Join(t.TempDir(), name)
	}
	return func(command string) []string {
		args := strings.Fields(command)
		for i, arg := range args {
			if path, ok := files[arg]; ok {
				args[i] = path
			}
		}
		if args[0] == "help" {
			return flagsIn(run(args))
		}
		var result any
		if err := json.Unmarshal([]byte(run(append(args, "--json"))), &result); err != nil {
			t.Fatalf("elm %s: %v", command, err)
		}
		keys := make(map[string]bool)
		collectKeys(keys, "", result)
		return slices.Sorted(maps.Keys(keys))
	}
}

var flagLine = regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[a-z\d-]+)( \S)?`)

// flagsIn lists the flags of a help page. One that takes a value ends in "=".
func flagsIn(help string) (flags []string) {
	for _, match := range flagLine.FindAllStringSubmatch(help, -1) {
		short, long, value := match[1], match[2], match[3]
		if value != "" {
			long += "="
		}
		flags = append(flags, long)
		if short != "" {
			flags = append(flags, short)
		}
	}
	return flags
}

// collectKeys adds the path and the type of each value, as in ".per_class[].f1:number".
func collectKeys(keys map[string]bool, path string, value any) {
	switch v := value.(type) {
	case map[string]any:
		for key, member := range v {
			collectKeys(keys, path+"."+key, member)
		}
	case []any:
		keys[path+":list"] = true
		if path == ".notes" { // whether there are any is no promise
			return
		}
		for _, element := range v {
			collectKeys(keys, path+"[]", element)
		}
	case string:
		keys[path+":string"] = true
	case bool:
		keys[path+":boolean"] = true
	default: // null is a figure that is undefined
		keys[path+":number"] = true
	}
}

func TestHelpHasTheEverydayFlagsFirst(t *testing.T) {
	for _, command := range []string{"train", "cv"} {
		groups := strings.Split(succeed(t, "help", command).out, "\n\n")[2:]
		first := flagsIn(groups[0])
		if len(groups) != len(headings) || len(first) > 12 || !slices.Contains(first, "--target=") {
			t.Errorf("the help of %s has %d groups, and the first has %v", command, len(groups), first)
		}
	}
}

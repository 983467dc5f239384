package golearnelm_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/golearnelm/elm/dataset"
	"github.com/golearnelm/elm/golearnelm"
	"github.com/golearnelm/elm/onnx"
)

// payroll returns a file, and the bytes of each value that only one of its rows has.
func payroll() (text string, secrets map[string][]byte) {
	r, secrets := rand.New(rand.NewPCG(1, 2)), make(map[string][]byte)
	secret := func(v float64) float64 {
		secrets[fmt.Sprint(v)] = binary.LittleEndian.AppendUint64(nil, math.Float64bits(v))
		return v
	}
	text = "manager,nickname,salary,bonus,hired,y\n"
	for i := range 120 {
		manager, nickname, bonus := fmt.Sprint("boss", i%4), "", ""
		if i%10 == 0 {
			manager, nickname = fmt.Sprintf("private%d@example.org", i), fmt.Sprint("alias", i)
			secrets[manager], secrets[nickname] = []byte(manager), []byte(nickname)
		}
		if i == 7 {
			bonus = fmt.Sprint(secret(4321.75))
		}
		salary := secret(math.Round(1e6*math.Exp(3*r.NormFloat64())) / 100)
		hired := time.Date(2020, 1, 1+9*i, 0, 0, 0, 0, time.UTC)
		secret(hired.Sub(time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)).Hours() / 24)
		y := secret(math.Log(salary) + float64(i%4) + r.NormFloat64())
		text += fmt.Sprintf("%s,%s,%v,%s,%s,%v\n", manager, nickname, salary, bonus, hired.Format(time.DateOnly), y)
	}
	return text, secrets
}

func TestNoFileHasASingleRowsValue(t *testing.T) {
	text, secrets := payroll()
	g, small := readText(t, text, dataset.AsCategorical("nickname")), fields{"Neurons": 16, "Calendar": true}
	for _, e := range []estimator{
		set(golearnelm.NewRefinedRegressor(), small), set(golearnelm.NewELMRegressor(), small), set(golearnelm.NewGRRegressor(), small),
		set(golearnelm.NewDGRRegressor(), small), set(golearnelm.NewLMRegressor(), small), golearnelm.NewKernelRegressor(),
	} {
		m := fit(t, e, g).Model()
		graph, err := onnx.Marshal(m)
		check(t, err)
		files := slices.Concat(file(t, e), graph)
		for value, secret := range secrets {
			if bytes.Contains(files, secret) {
				t.Errorf("%T gives away %s", e, value)
			}
		}
		if !bytes.Contains(files, []byte("boss3")) || len(m.Features()) != 5 {
			t.Errorf("%T lacks a common category, or has %d features", e, len(m.Features()))
		}
	}
}

func TestUpdatesAdmitACategoryAtItsSecondRow(t *testing.T) {
	e := golearnelm.NewELMRegressor()
	e.Neurons, e.C, e.WeightScale = 8, 10, 0.5
	check(t, e.Fit(readText(t, "plan,y\n"+strings.Repeat("a,1.5\nb,2.5\n", 20)+"first,3.5\n")))
	path := filepath.Join(t.TempDir(), "sums")
	for _, step := range []struct{ rows, want string }{
		{"later,4.5\n", "a b"}, {"first,3.5\nother,0.5\n", "a b first"}, {"later,4.5\npair,1.5\npair,1.5\n", "a b first later pair"},
	} {
		s, err := e.Statistics()
		check(t, err)
		check(t, s.Save(path))
		s, err = golearnelm.LoadStatistics(path)
		check(t, err)
		check(t, e.FitContext(t.Context(), golearnelm.FromStatistics(s)))
		check(t, e.Update(t.Context(), golearnelm.FromGrid(readText(t, "plan,y\n"+step.rows))))
		if got := strings.Join(e.Model().Features()[0].Categories, " "); got != step.want {
			t.Errorf("after %q the categories are %s, want %s", step.rows, got, step.want)
		}
	}
}

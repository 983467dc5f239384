package sparsemodel_test

import (
	"math"
	"strings"
	"testing"

	"github.com/golearnelm/elm/sparsemodel"
)

func TestLinksAndMonotoneFeaturesMustSuitTheSpec(t *testing.T) {
	m := must(sparsemodel.Load("../testdata/models/v3-links.elm"))
	for message, spoil := range map[string]func(*sparsemodel.Spec){
		"do not suit":        func(s *sparsemodel.Spec) { s.Links.Weights = s.Links.Weights[1:] },
		"their 0 features":   func(s *sparsemodel.Spec) { s.Links.Features = nil },
		"is not finite":      func(s *sparsemodel.Spec) { s.Links.High[0] = math.Inf(1) },
		`"gone" has a link`:  func(s *sparsemodel.Spec) { s.Links.Features[0] = "gone" },
		`"gone" is monotone`: func(s *sparsemodel.Spec) { s.Monotone = []string{"gone"} },
	} {
		spec := m.Spec()
		spoil(&spec)
		if _, err := sparsemodel.New(spec); err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got the error %v, want one with %q", err, message)
		}
	}
}

package layer

import (
	"github.com/golearnelm/elm/internal/method/drawn/design"
	"github.com/golearnelm/elm/internal/network/hidden"
	"github.com/golearnelm/elm/internal/survey"
)

// Given makes one layer, whose weights suit the set's inputs. It has no scale.
type Given struct{ Layer hidden.Layer }

// Neurons implements Maker.
func (g Given) Neurons(int) int { return len(g.Layer.Bias) }

// FromRows implements Maker.
func (Given) FromRows() bool { return false }

// Family implements Maker.
func (g Given) Family(*survey.Set, float64) Family { return g }

// At implements Family.
func (g Given) At(set *survey.Set, _ float64) design.Hidden { return design.Through(set, g.Layer) }

// Scale implements Family.
func (Given) Scale(float64) float64 { return 0 }

// Span implements Family. The weights stay as they are.
func (Given) Span(*survey.Set) *Span { return nil }

package main

import (
	"github.com/golearnelm/elm/internal/assess/metric"
	"github.com/golearnelm/elm/internal/data/table"
	"github.com/golearnelm/elm/sparsemodel"
)

// An origin is what elm inspect tells of where a model came from.
type origin struct {
	Version    string  `json:"version"`
	Rows       int     `json:"rows"`
	Checksum   string  `json:"checksum,omitempty"`
	Validation *tuning `json:"validation,omitempty"`
}

// newOrigin returns nil for a model from before that was recorded.
func newOrigin(m *sparsemodel.Model) *origin {
	from := m.Origin()
	if from.Version == "" {
		return nil
	}
	o := &origin{Version: from.Version, Rows: from.Rows, Checksum: from.Checksum}
	if from.HeldOutRows > 0 {
		o.Validation = &tuning{newHeldOut(table.TaskOf(m), metric.LossOf(m.Settings()), from.HeldOut), from.HeldOutRows}
	}
	return o
}

func (o *origin) write(p *page) {
	if o == nil {
		return
	}
	p.row("trained by", "elm "+o.Version)
	p.row("rows", o.Rows)
	if o.Checksum != "" {
		p.row("data checksum", o.Checksum)
	}
	if v := o.Validation; v != nil {
		name, value := v.text()
		p.row(name, value+" on "+count(v.Rows, "held-out row")+", while tuning")
	}
}

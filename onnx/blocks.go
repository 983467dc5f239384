package onnx

// blockRows is the most rows that are computed at a time. Their inputs and neurons take many
// kilobytes each, which a runtime would otherwise hold for a whole batch.
const blockRows = 256

// inBlocks returns what compute makes of the cells, rows × width, by a loop over blocks of rows.
// A loop's results must all have one shape, so the last block is filled up with the last row.
func (g *graph) inBlocks(cells []value, width int, compute func(body *graph, cells []value) value) value {
	zero, one, most := g.integers(0), g.integers(1), g.integers(blockRows)
	rows := g.node("", "Shape", cells[:1], intAttribute("end", 1))
	last := g.op("Sub", rows, one)
	scalar := func(v value) value { return g.op("Squeeze", v, zero) }
	firstBlock := g.op("Range", scalar(zero), scalar(g.op("Min", rows, most)), scalar(one))
	blocks := scalar(g.op("Add", g.op("Div", last, most), one)) // without rows, one empty block

	body := &graph{taken: g.taken}
	block, proceed := body.fresh("block"), body.fresh("proceed")
	indexes := body.op("Min", body.op("Add", firstBlock, body.op("Mul", block, most)), last)
	own := make([]value, len(cells))
	for j := range cells {
		own[j] = body.op("Gather", cells[j], indexes)
	}
	body.inputs = []message{valueInfoProto(block, "", int64Type, nil), valueInfoProto(proceed, "", boolType, nil)}
	body.outputs = []message{
		valueInfoProto(body.op("Identity", proceed), "", boolType, nil),
		valueInfoProto(compute(body, own), "", doubleType, shapeProto("block_rows", width)),
	}

	stacked := g.node("", "Loop", []value{blocks, ""}, graphAttribute("body", graphProto("block", body)))
	return g.op("Slice", g.node("", "Flatten", []value{stacked}, intAttribute("axis", 2)), zero, rows)
}

package onnx

import (
	"encoding/binary"
	"math"

	"google.golang.org/protobuf/encoding/protowire"
)

// A message is an encoded protocol buffer. The functions of this file build those of
// onnx.proto, whose field numbers they use.
type message []byte

func (m message) integer(field protowire.Number, v int) message {
	return protowire.AppendVarint(protowire.AppendTag(m, field, protowire.VarintType), uint64(v))
}

func (m message) bytes(field protowire.Number, v []byte) message {
	return protowire.AppendBytes(protowire.AppendTag(m, field, protowire.BytesType), v)
}

func (m message) integers(field protowire.Number, list []int) message {
	for _, v := range list {
		m = m.integer(field, v)
	}
	return m
}

func (m message) text(field protowire.Number, list ...string) message {
	for _, v := range list {
		m = m.bytes(field, []byte(v))
	}
	return m
}

func (m message) messages(field protowire.Number, list ...message) message {
	for _, v := range list {
		m = m.bytes(field, v)
	}
	return m
}

// An elementType is a TensorProto.DataType.
type elementType int

const (
	floatType  elementType = 1
	int64Type  elementType = 7
	stringType elementType = 8
	boolType   elementType = 9
	doubleType elementType = 11
)

// tensorProto returns a TensorProto without its elements.
func tensorProto(name string, t elementType, shape []int) message {
	return message{}.integers(1, shape).integer(2, int(t)).text(8, name)
}

func doubleTensor(name string, shape []int, values []float64) message {
	raw := make([]byte, 0, 8*len(values))
	for _, v := range values {
		raw = binary.LittleEndian.AppendUint64(raw, math.Float64bits(v))
	}
	return tensorProto(name, doubleType, shape).bytes(9, raw)
}

func int64Tensor[T int | int64](name string, values []T) message {
	raw := make([]byte, 0, 8*len(values))
	for _, v := range values {
		raw = binary.LittleEndian.AppendUint64(raw, uint64(v))
	}
	return tensorProto(name, int64Type, []int{len(values)}).bytes(9, raw)
}

func stringTensor(name string, values []string) message {
	return tensorProto(name, stringType, []int{len(values)}).text(6, values...)
}

// Field 20 of an AttributeProto tells which of the others holds its value.

func intAttribute(name string, v int) message {
	return message{}.text(1, name).integer(3, v).integer(20, 2)
}

func intsAttribute[T int | uint32](name string, list []T) message {
	m := message{}.text(1, name)
	for _, v := range list {
		m = protowire.AppendVarint(protowire.AppendTag(m, 8, protowire.VarintType), uint64(v))
	}
	return m.integer(20, 7)
}

func stringAttribute(name, v string) message {
	return message{}.text(1, name).text(4, v).integer(20, 3)
}

func stringsAttribute(name string, list []string) message {
	return message{}.text(1, name).text(9, list...).integer(20, 8)
}

func graphAttribute(name string, graph message) message {
	return message{}.text(1, name).messages(6, graph).integer(20, 5)
}

// shapeProto returns a TensorShapeProto whose first dimension has a name, and any size.
func shapeProto(first string, dimensions ...int) message {
	shape := message{}.messages(1, message{}.text(2, first))
	for _, n := range dimensions {
		shape = shape.messages(1, message{}.integer(1, n))
	}
	return shape
}

// valueInfoProto describes a tensor. An empty shape is that of a scalar.
func valueInfoProto(name, doc string, t elementType, shape message) message {
	tensor := message{}.integer(1, int(t)).messages(2, shape)
	return message{}.text(1, name).messages(2, message{}.messages(1, tensor)).text(3, doc)
}

func nodeProto(domain, operator string, inputs []string, output string, attributes []message) message {
	return message{}.text(1, inputs...).text(2, output).text(4, operator).messages(5, attributes...).text(7, domain)
}

// The versions are those of ONNX 1.12, which has all that the graphs need.
const (
	irVersion = 8
	opset     = 17
	mlDomain  = "ai.onnx.ml"
	mlOpset   = 3
)

func graphProto(name string, g *graph) message {
	return message{}.messages(1, g.nodes...).text(2, name).messages(5, g.constants...).messages(11, g.inputs...).messages(12, g.outputs...)
}

func modelProto(g *graph, hasTexts bool) message {
	model := message{}.integer(1, irVersion).text(2, "elm").messages(7, graphProto("elm", g))
	model = model.messages(8, message{}.text(1, "").integer(2, opset), message{}.text(1, mlDomain).integer(2, mlOpset))
	if hasTexts {
		model = model.messages(8, message{}.text(1, runtimeDomain).integer(2, 1))
	}
	return model.messages(14, g.metadata...)
}

func entryProto(key, value string) message { return message{}.text(1, key).text(2, value) }

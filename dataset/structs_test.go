package dataset_test

import (
	"database/sql"
	"math"
	"testing"
	"time"

	"github.com/golearnelm/elm/dataset"
)

type (
	address struct {
		City string
		Age  int // The outer field hides it.
	}
	Audit struct {
		*Audit
		Day day
	}
	day      time.Time
	optional struct{ sql.NullInt16 }
	person   struct {
		address
		*Audit
		Age    int8
		Visits optional
		Big    uint16 `elm:"a big  one"`
		Deep   **float32
		Secret chan int `elm:"-"`
		hidden int
		Member bool
	}
)

func TestFromStructs(t *testing.T) {
	people := []*person{
		{address: address{"Oslo", 1}, Audit: &Audit{Day: day(time.Date(1900, 1, 1, 12, 0, 0, 0, time.UTC))}, Age: -3, Big: 65535, Deep: new(new(float32(0.1))), hidden: 1},
		{address: address{" ", 1}, Age: 40, Visits: optional{sql.NullInt16{Int16: 2, Valid: true}}, Deep: new(*float32), Member: true},
	}
	checkGrid(t, "City,Day,Age,Visits,a big one,Deep,Member* | <Oslo>,2.5,-3,NaN,65535,0.1,<false> | <?>,NaN,40,2,0,NaN,<true>")(dataset.FromStructs(people))

	type flower struct {
		SepalLength float64
		Tags        []string
	}
	model := dataset.ForModel(dataset.Schema{Features: []dataset.Field{{Name: "sepal.length"}}})
	checkGrid(t, "sepal.length | 1.5 | NaN")(dataset.FromStructs([]flower{{1.5, nil}, {math.NaN(), nil}}, model))
	checkGrid(t, `row 2, column 1 ("sepal.length"): "+Inf" is infinite`)(dataset.FromStructs([]flower{{1.5, nil}, {math.Inf(1), nil}}, model))
	checkGrid(t, `column 2 ("Tags") is of type []string, which cannot be read`)(dataset.FromStructs([]flower{{}}))
	checkGrid(t, "SepalLength* | 0")(dataset.FromStructs([]flower{{}}, dataset.Ignore("tags")))
}

func TestFromStructsRefusals(t *testing.T) {
	type twice struct {
		A int `elm:"B"`
		B int
	}
	checkGrid(t, "the fields A and B")(dataset.FromStructs([]twice{{}}))
	checkGrid(t, "int is not a struct")(dataset.FromStructs([]int{1}))
	checkGrid(t, "no exported fields")(dataset.FromStructs([]time.Time{{}}))
	checkGrid(t, "no rows")(dataset.FromStructs([]person{}))
	checkGrid(t, "row 2 is nil")(dataset.FromStructs([]*person{{}, nil}))
}

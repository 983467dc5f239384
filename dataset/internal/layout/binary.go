package layout

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/golearnelm/elm/internal/data/advice"
	"github.com/golearnelm/elm/internal/memory"
)

// A Binary is a format that is not text. Its library is large, so a program names the
// formats that it wants to link.
type Binary struct {
	Name  string
	Magic string // with which its files start
	Read  Reader
}

// CheckUnpacked refuses content, which what describes, that unpacks to more than the limit.
func (h Hints) CheckUnpacked(what string, bytes float64) error {
	return memory.Check("unpacking "+what, bytes, h.MaxMemory, advice.Errorf("raise %v", advice.Option("max-memory")), errors.New("save the table as CSV"))
}

// Guard runs a call of a format's library, and reports its panic as an error. Those
// libraries trust more of a file than they check.
func Guard(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return call()
}

// Damaged wraps the error of a format's library, which may quote any bytes of the file.
func Damaged(what string, cause error) error {
	text := strconv.QuoteToGraphic(cause.Error())
	return fmt.Errorf("%s is truncated or damaged: %.200s", what, strings.ReplaceAll(text[1:len(text)-1], `\"`, `"`))
}

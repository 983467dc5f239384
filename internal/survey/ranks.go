package survey

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/golearnelm/elm/internal/encode"
	"github.com/golearnelm/elm/internal/wire"
	"github.com/golearnelm/elm/parallel"
)

// gather returns every rank's message, in rank order. It needs only sums: each
// rank fills its own part of a vector that is otherwise zero.
func gather(ctx context.Context, group parallel.Reducer, message []byte) ([][]byte, error) {
	const perNumber = 6 // bytes that a float64 holds exactly
	sizes := make([]float64, group.Size())
	sizes[group.Rank()] = float64(len(message))
	if err := group.AllReduce(ctx, sizes); err != nil {
		return nil, err
	}
	starts := make([]int, len(sizes)+1)
	for rank, size := range sizes {
		starts[rank+1] = starts[rank] + (int(size)+perNumber-1)/perNumber
	}
	all := make([]float64, starts[len(sizes)])
	for i, b := range message {
		all[starts[group.Rank()]+i/perNumber] += float64(uint64(b) << (8 * (i % perNumber)))
	}
	if err := group.AllReduce(ctx, all); err != nil {
		return nil, err
	}
	messages := make([][]byte, len(sizes))
	for rank, size := range sizes {
		messages[rank] = make([]byte, int(size))
		for i := range messages[rank] {
			messages[rank][i] = byte(uint64(all[starts[rank]+i/perNumber]) >> (8 * (i % perNumber)))
		}
	}
	return messages, nil
}

// Agree returns an error, the same on every rank, unless all have the same
// settings. Ranks that differ would go on to reduce vectors that do not match.
func Agree(ctx context.Context, group parallel.Reducer, settings map[string]string) error {
	if group.Size() == 1 {
		return nil
	}
	var mine []string
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		mine = append(mine, name+" = "+settings[name])
	}
	messages, err := gather(ctx, group, wire.Encode(func(c *wire.Codec) { c.Strings(&mine) }))
	if err != nil {
		return err
	}
	lists := make([][]string, len(messages))
	for rank, message := range messages {
		if err := wire.Decode(message, func(c *wire.Codec) { c.Strings(&lists[rank]) }); err != nil {
			return fmt.Errorf("the settings of rank %d: %w", rank, err)
		}
		first, own := append(lists[0], "nothing more"), append(lists[rank], "nothing more") //nolint:gocritic // the lists stay as they are
		for i := range min(len(first), len(own)) {
			if first[i] != own[i] {
				return fmt.Errorf("the ranks have different settings: rank 0 has %s, and rank %d has %s", first[i], rank, own[i])
			}
		}
	}
	return nil
}

// findings are the part of a survey that the ranks share.
type findings struct {
	rows              int
	features, targets []encode.Summary
	classes           encode.Summary
}

func (f *findings) layout(c *wire.Codec) {
	c.Int(&f.rows)
	for _, list := range []*[]encode.Summary{&f.features, &f.targets} {
		wire.List(c, list, 44, func(s *encode.Summary) { s.Layout(c) })
	}
	f.classes.Layout(c)
	f.layoutReadings(c)
}

// ErrUnlikeRanks is wrapped by the error of a rank whose columns are not rank 0's.
var ErrUnlikeRanks = errors.New("does not match that of rank 0")

// pool returns the findings of all ranks together, with rank 0's column order.
func (s *Survey) pool(ctx context.Context) (findings, error) {
	own := findings{s.Rows, s.features, s.targets, s.classes}
	if s.in.Group.Size() == 1 {
		return own, nil
	}
	messages, err := gather(ctx, s.in.Group, wire.Encode(own.layout))
	if err != nil {
		return findings{}, err
	}
	var all findings
	for rank, message := range messages {
		var f findings
		err := wire.Decode(message, f.layout)
		if rank == 0 {
			all.features, all.targets = encode.Blank(encode.Columns(f.features)), encode.Blank(encode.Columns(f.targets))
		}
		if err == nil {
			err = all.absorb(f)
		}
		if err != nil {
			return findings{}, fmt.Errorf("the data of rank %d %w: %w", rank, ErrUnlikeRanks, err)
		}
	}
	return all, CheckClassCount(all.targets[0].Name, len(all.classes.Categories))
}

func (f *findings) absorb(o findings) error {
	f.rows += o.rows
	for _, pair := range [][2][]encode.Summary{{f.features, o.features}, {f.targets, o.targets}} {
		theirs := make(map[string]encode.Summary, len(pair[1]))
		for _, s := range pair[1] {
			theirs[s.Name] = s
		}
		for j := range pair[0] {
			s, ok := theirs[pair[0][j].Name]
			if !ok {
				return fmt.Errorf("it has no column %q in the same role", pair[0][j].Name)
			}
			if err := pair[0][j].Absorb(s); err != nil {
				return err
			}
		}
		if len(pair[0]) != len(pair[1]) {
			return fmt.Errorf("it has %d columns where %d are expected", len(pair[1]), len(pair[0]))
		}
	}
	return errors.Join(f.classes.Absorb(o.classes), f.absorbReadings(o))
}

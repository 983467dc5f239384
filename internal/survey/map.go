package survey

import (
	"context"
	"iter"
)

// Map returns the set whose rows are changed by f: the sample at once, and each block of the
// stream as it is read. f must keep the rows and their order, and leave its argument as it is:
// it returns a block with new matrices in place of those that change. A row's Index is the same
// in the sample and in the stream.
func (s *Set) Map(f func(Block) Block) *Set {
	mapped := *s
	mapped.Sample = f(s.Sample)
	if stream := s.Stream; stream != nil {
		mapped.Stream = func(ctx context.Context, rows int) iter.Seq2[Block, error] {
			return func(yield func(Block, error) bool) {
				for b, err := range stream(ctx, rows) {
					if err == nil {
						b = f(b)
					}
					if !yield(b, err) {
						return
					}
				}
			}
		}
	}
	return &mapped
}

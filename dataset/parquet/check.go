package parquet

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/golearnelm/elm/dataset/internal/layout"
	"github.com/golearnelm/elm/internal/data/cell"
)

// checkPages goes through the headers of the pages, since the library allocates whatever they
// state. It refuses those that disagree with the footer, and those that unpack past the limit.
func (t *table) checkPages(ctx context.Context, hints layout.Hints) error {
	walker := pageWalker{content: t.source.Bytes(), buffered: bufio.NewReaderSize(nil, headerBytes), limit: hints.MaxMemory}
	var most float64
	for _, group := range t.file.Metadata().RowGroups {
		var together float64
		for _, c := range t.columns {
			if c.decode == nil {
				continue
			}
			err := layout.Guard(func() error {
				bytes, err := walker.walk(&group.Columns[c.Index()].MetaData, group.NumRows)
				together += bytes
				return err
			})
			if err != nil {
				return fmt.Errorf("column %s: %w", cell.Quote(c.Name()), damaged(err))
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		most = max(most, together)
	}
	return hints.CheckUnpacked("one page of each column", most)
}

const (
	headerBytes = 256 // are enough for most headers
	valueBytes  = 8   // that a decoded value takes
)

type pageWalker struct {
	content  *io.SectionReader
	buffered *bufio.Reader
	limit    int64
}

// walk checks the pages of one column in a row group. It returns the memory that its dictionary
// and its largest page take.
func (w pageWalker) walk(chunk *format.ColumnMetaData, rows int64) (bytes float64, err error) {
	start := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	pages := io.NewSectionReader(w.content, start, chunk.TotalCompressedSize)
	var dictionary, largest float64
	for at := int64(0); rows > 0; {
		header, body, err := w.readHeader(pages, at)
		if err != nil {
			return 0, fmt.Errorf("the header of a page: %w", err)
		}
		at = body + int64(header.CompressedPageSize)
		values := int64(header.DataPageHeader.V.NumValues) + int64(header.DataPageHeaderV2.V.NumValues)
		entries, size := int64(header.DictionaryPageHeader.V.NumValues), int64(header.UncompressedPageSize)
		if at < body || at > pages.Size() || start+at > w.content.Size() || size < 0 || size > chunk.TotalUncompressedSize ||
			values < 0 || values > rows || entries < 0 || entries > 8*size {
			return 0, errors.New("the header of a page disagrees with the footer")
		}
		rows -= values
		dictionary += float64(entries * valueBytes)
		if header.Type == format.DictionaryPage {
			dictionary += float64(size)
		}
		largest = max(largest, float64(size+values*valueBytes))
		if chunk.Codec == format.Lz4Raw && size <= w.limit {
			if err := checkLZ4(&header, io.NewSectionReader(pages, body, at-body)); err != nil {
				return 0, err
			}
		}
	}
	return dictionary + largest, nil
}

// readHeader also returns where the header ends.
func (w pageWalker) readHeader(pages *io.SectionReader, at int64) (header format.PageHeader, end int64, err error) {
	rest := io.NewSectionReader(pages, at, pages.Size()-at)
	w.buffered.Reset(rest)
	if err := thrift.NewDecoder(new(thrift.CompactProtocol).NewReader(w.buffered)).Decode(&header); err != nil {
		return header, 0, err
	}
	read, err := rest.Seek(0, io.SeekCurrent)
	return header, at + read - int64(w.buffered.Buffered()), err
}

// checkLZ4 unpacks a page. The library takes every fault in one for a lack of room, and
// doubles its buffer until the memory runs out.
func checkLZ4(header *format.PageHeader, page io.Reader) error {
	packed, err := io.ReadAll(page)
	if err != nil {
		return err
	}
	if v2 := header.DataPageHeaderV2; v2.Valid {
		if v2.V.IsCompressed.Valid && !v2.V.IsCompressed.V {
			return nil
		}
		packed = slices.Clip(packed)[v2.V.RepetitionLevelsByteLength+v2.V.DefinitionLevelsByteLength:]
	}
	_, err = lz4.UncompressBlock(packed, make([]byte, header.UncompressedPageSize))
	return err
}

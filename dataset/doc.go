// Package dataset reads files, structs and query results into golearn grids. It
// knows CSV, ARFF, LIBSVM and JSON lines; [Using] adds Parquet and workbooks.
//
// [Load] gives a whole file as one grid. [Open] describes a file and streams it
// in batches, in memory that does not grow with the rows. Both work out the
// format, compression, encoding, separator, decimal mark, header and column
// types from the content. Where a file can be read in two ways, the error names
// the line, the column and the [Option] that settles it. [FromStructs] and
// [FromSQL] give the grid that the same table would as a file. Reading
// uses all cores, and gives the same grid or error on any number of them.
//
// # The grids
//
// Columns come in file order and have unique names. Those without a name are
// called "#1", "#2" and so on, by position; LIBSVM's features are "index 1",
// "index 2" and so on.
//
// A numeric column is a FloatAttribute, with NaN for a missing cell; an
// infinite value is an error. A date is a number: the days since 30 December
// 1899, as in a spreadsheet. A categorical column is a CategoricalAttribute,
// with the category "?" for a missing cell. The targets are the class
// attributes. A text is categorical too, with just the values of its grid. IDs that
// never repeat are left out, and so are rows without a target; [Summary] reports both.
//
// To read a file for a trained model, use [ForModel].
package dataset

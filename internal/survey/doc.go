// Package survey learns what the training data's columns are, and encodes its rows:
//
//	tables → Survey → Schema → Set of encoded blocks
//
// A survey is the first pass over the data. After it only a bounded sample of the rows
// is in memory, and a method that wants more reads them again. Everything is written
// as one rank's program: with a group of several, each rank passes its own rows, and
// all get the schema of the whole.
package survey

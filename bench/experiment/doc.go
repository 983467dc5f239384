// Package experiment has what the benchmark and the examples share: data sets
// with their published settings, scores, and reports in Markdown.
package experiment

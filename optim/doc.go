// Package optim solves for the output weights of an extreme learning machine.
//
// With N rows, L neurons and m outputs, the hidden layer's outputs H are N×L,
// the targets T are N×m and the output weights B are L×m. A [Problem] holds H
// and T, or only their products, and each solver finds B for it:
//
//   - [MinNorm]: the Moore-Penrose solution, from H and T themselves;
//   - [Ridge] and [Greedy]: regularised least squares, on all neurons or a few;
//   - [ADMM], [Path] and [Consensus]: GR-ELM, whose penalty prunes neurons;
//   - [Absolute]: the same penalty with a loss that resists outliers;
//   - [GradientDescent] and [LevenbergMarquardt]: least squares, stopped early.
//
// The methods are those of Inaba, Salles, Perron and Caporossi, "DGR-ELM –
// Distributed generalized regularized ELM for classification", and of Vásquez,
// Mora, Salazar and Gelvez, "Extreme learning machine adapted to noise based
// on optimization algorithms".
package optim

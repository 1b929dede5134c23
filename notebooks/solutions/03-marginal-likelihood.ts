// The solutions are worked through in 03-marginal-likelihood.ipynb, in this folder.

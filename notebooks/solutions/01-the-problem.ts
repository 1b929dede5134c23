// The solutions are worked through in 01-the-problem.ipynb, in this folder.

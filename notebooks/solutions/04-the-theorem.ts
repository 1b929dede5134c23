// The solutions are worked through in 04-the-theorem.ipynb, in this folder.

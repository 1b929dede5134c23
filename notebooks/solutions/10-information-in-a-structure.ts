// The solutions are worked through in 10-information-in-a-structure.ipynb, in this folder.

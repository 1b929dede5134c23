// The solutions are worked through in 11-partial-or-complete.ipynb, in this folder.

// The solutions are worked through in 02-the-crf.ipynb, in this folder.

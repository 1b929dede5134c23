// The solutions are worked through in 09-your-own-corpora.ipynb, in this folder.

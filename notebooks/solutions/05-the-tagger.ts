// The solutions are worked through in 05-the-tagger.ipynb, in this folder.

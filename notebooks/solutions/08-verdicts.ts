// The solutions are worked through in 08-verdicts.ipynb, in this folder.

// The solutions are worked through in 06-every-method.ipynb, in this folder.

// The solutions are worked through in 07-the-theorem-on-real-models.ipynb, in this folder.

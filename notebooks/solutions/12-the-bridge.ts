// The solutions are worked through in 12-the-bridge.ipynb, in this folder.

import numpy as np

rows = [[1], [2, 3]]
ragged = np.array(rows)
square = np.array([[1, 2], [3, 4]])
unknown = np.array([[1], [*rows]])
flat = np.reshape(square, newshape=[4])
columns = np.reshape(square, newshape=[4], order="F")
middle = np.percentile(flat, 50, interpolation="lower")
np.testing.assert_array_equal(x=flat, y=flat)

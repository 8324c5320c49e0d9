"""What comparing the two versions cannot tell. Names leave out `tensorflow.`."""

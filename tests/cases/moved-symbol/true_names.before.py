import tensorflow as tf

noise = tf.random_uniform([2])
total = tf.segment_sum(tf.log(noise), [0, 0])
whole = tf.to_int32(total, name="whole")
drawn = tf.multinomial([[0.0, 1.0]], 3, output_dtype=tf.int32)
best = tf.arg_max(noise, 0, tf.int32)
tf.set_random_seed(7)
tf.gfile.Copy(oldpath="a", newpath="b")
tag = tf.saved_model.tag_constants.SERVING
found = (tf  # the package
         .gfile  # the module
         .Exists("a"))

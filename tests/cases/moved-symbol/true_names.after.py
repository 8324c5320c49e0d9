import tensorflow as tf

noise = tf.random.uniform([2])
total = tf.math.segment_sum(tf.math.log(noise), [0, 0])
whole = tf.cast(total, name="whole", dtype=tf.int32)
drawn = tf.random.categorical([[0.0, 1.0]], 3, dtype=tf.int32)
best = tf.argmax(noise, 0, output_type=tf.int32)
tf.random.set_seed(7)
tf.io.gfile.copy(src="a", dst="b")
tag = tf.saved_model.SERVING
found = (tf  # the package
         .io.gfile.exists  # the module
         ("a"))

"""A model that leaves its process: frozen, as a meta graph, and as a SavedModel."""

import os
import tempfile

import tensorflow as tf
from tensorflow.tools.graph_transforms import TransformGraph


class SavedGraphsTest(tf.test.TestCase):
    def setUp(self):
        super(SavedGraphsTest, self).setUp()
        self.path = os.path.join(tempfile.mkdtemp(dir=self.get_temp_dir()), "model")
        self.x = tf.placeholder(tf.float32, [None], name="x")
        self.y = tf.multiply(self.x, tf.Variable(3.0, name="slope"), name="y")
        self.sess = tf.Session()
        self.addCleanup(self.sess.close)
        self.sess.run(tf.global_variables_initializer())

    def frozen(self):
        return tf.graph_util.convert_variables_to_constants(self.sess, self.sess.graph_def, ["y"])

    def predicted_by(self, graph_def):
        with tf.Graph().as_default(), tf.Session() as sess:
            (y,) = tf.import_graph_def(graph_def, {"x:0": tf.constant([2.0])}, ["y:0"])
            return sess.run(y)

    def test_a_frozen_graph_needs_no_checkpoint(self):
        self.assertAllEqual([6], self.predicted_by(self.frozen()))

    def test_a_frozen_graph_on_disk(self):
        tf.train.write_graph(self.frozen(), *os.path.split(self.path), as_text=False)
        with tf.gfile.GFile(self.path, "rb") as file:
            self.assertAllEqual([6], self.predicted_by(tf.GraphDef.FromString(file.read())))

    def test_transforms_keep_the_result(self):
        smaller = TransformGraph(self.frozen(), ["x"], ["y"], ["remove_nodes(op=Identity)"])
        self.assertAllEqual([6], self.predicted_by(smaller))

    def test_a_meta_graph_is_found_by_names(self):
        tf.train.Saver().save(self.sess, self.path)
        with tf.Graph().as_default(), tf.Session() as sess:
            tf.train.import_meta_graph(self.path + ".meta").restore(sess, self.path)
            y = sess.graph.get_tensor_by_name("y:0")
            self.assertAllEqual([12], sess.run(y, {"x:0": [4.0]}))

    def test_collections_travel(self):
        tf.add_to_collection("outputs", self.y)
        exported = tf.train.export_meta_graph()
        with tf.Graph().as_default():
            tf.train.import_meta_graph(exported)
            self.assertEqual(["y:0"], [tensor.name for tensor in tf.get_collection("outputs")])

    def test_a_saved_model_has_its_signature(self):
        tf.saved_model.simple_save(self.sess, self.path, {"in": self.x}, {"out": self.y})
        with tf.Graph().as_default(), tf.Session() as sess:
            loaded = tf.saved_model.loader.load(sess, ["serve"], self.path)
            signature = loaded.signature_def["serving_default"]
            feeds = {signature.inputs["in"].name: [5.0]}
            self.assertAllEqual([15], sess.run(signature.outputs["out"].name, feeds))

    def test_other_tags_are_refused(self):
        builder = tf.saved_model.builder.SavedModelBuilder(self.path)
        builder.add_meta_graph_and_variables(self.sess, [tf.saved_model.tag_constants.TRAINING])
        builder.save()
        with tf.Graph().as_default(), tf.Session() as sess, self.assertRaises(RuntimeError):
            tf.saved_model.loader.load(sess, ["serve"], self.path)

    def test_a_checkpoint_is_read_without_a_graph(self):
        reader = tf.train.NewCheckpointReader(tf.train.Saver().save(self.sess, self.path))
        self.assertEqual(3, reader.get_tensor("slope"))

    def test_the_type_of_a_sum(self):
        self.assertTrue(tf.add(self.x, 1.0).op.type == "Add")

    def test_the_name_of_an_operand(self):
        tf.multiply(self.x, 2.0, name="twice")
        self.assertEqual(2, self.sess.run(self.sess.graph.get_tensor_by_name("twice/y:0")))

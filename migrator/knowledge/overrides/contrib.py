"""The parts of `tf.contrib` that nobody maintains, and that have a stand-in of the same name."""

_PARTS = {
    "boosted_trees.python.ops.quantile_ops": "bucketize_with_input_boundaries",
    "checkpoint": "UniqueNameTracker",
    "crf": "crf_decode crf_log_likelihood crf_log_norm crf_sequence_score viterbi_decode",
    "layers": "xavier_initializer",
    "learn": """
        InputFnOps build_parsing_serving_input_fn read_batch_examples read_batch_features
        read_batch_record_features read_keyed_batch_examples read_keyed_batch_features
    """,
    "learn.preprocessing": "CategoricalVocabulary VocabularyProcessor tokenizer",
    "learn.python.learn.utils.input_fn_utils": "build_default_serving_input_fn",
    "legacy_seq2seq": """
        attention_decoder basic_rnn_seq2seq embedding_attention_decoder embedding_attention_seq2seq
        embedding_rnn_decoder embedding_rnn_seq2seq embedding_tied_rnn_seq2seq model_with_buckets
        one2many_rnn_seq2seq rnn_decoder sequence_loss_by_example tied_rnn_seq2seq
    """,
    "nn": "alpha_dropout",
    "opt": """
        AdamWOptimizer AddSignOptimizer DecoupledWeightDecayExtension LazyAdamOptimizer
        MomentumWOptimizer MovingAverageOptimizer NadamOptimizer PowerSignOptimizer
        extend_with_decoupled_weight_decay
    """,
    "periodic_resample": "periodic_resample",
    "rnn": """
        ConvLSTMCell EmbeddingWrapper GRUBlockCell HighwayWrapper IndRNNCell IndyGRUCell
        IndyLSTMCell InputProjectionWrapper LSTMBlockCell LayerNormBasicLSTMCell NASCell
        OutputProjectionWrapper stack_bidirectional_dynamic_rnn stack_bidirectional_rnn
    """,
    "seq2seq": """
        AttentionMechanism AttentionWrapper AttentionWrapperState BahdanauAttention BasicDecoder
        BasicDecoderOutput BeamSearchDecoder BeamSearchDecoderOutput BeamSearchDecoderState
        CustomHelper Decoder FinalBeamSearchDecoderOutput GreedyEmbeddingHelper Helper
        InferenceHelper LuongAttention SampleEmbeddingHelper ScheduledEmbeddingTrainingHelper
        TrainingHelper dynamic_decode gather_tree hardmax sequence_loss tile_batch
    """,
    "sparsemax": "sparsemax",
    "testing": """
        FakeSummaryWriter latest_event_file latest_events latest_summaries
        simple_values_from_events to_summary_proto
    """,
}

STAND_INS = {
    f"contrib.{part}.{name}": "_" + name for part, names in _PARTS.items() for name in names.split()
}

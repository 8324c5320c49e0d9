import collections
import io
import pickle
import re

import numpy as np
import tensorflow as tf


def _tf1_tokenizer(iterator):
    """Yields the words of each text; a change of case also ends one."""
    word = re.compile(r"[A-Z]{2,}(?![a-z])|[A-Z][a-z]+(?=[A-Z])|[\w'-]+")
    yield from map(word.findall, iterator)


class _tf1_CategoricalVocabulary:
    """Numbers categories from 1. Once frozen, it gives 0 for a new one."""

    # The attributes are those that saved vocabularies have, and that programs read.
    def __init__(self, unknown_token="<UNK>", support_reverse=True):
        self._unknown_token, self._support_reverse = unknown_token, support_reverse
        self._freq, self._freeze = collections.defaultdict(int), False
        self._number([])

    def _number(self, categories):
        self._reverse_mapping = [self._unknown_token, *categories]
        self._mapping = {each: number for number, each in enumerate(self._reverse_mapping)}

    def __len__(self):
        return len(self._mapping)

    def freeze(self, freeze=True):
        self._freeze = freeze

    def get(self, category):
        if not (self._freeze or category in self._mapping):
            self._mapping[category] = len(self)
            self._reverse_mapping.append(category)
        return self._mapping.get(category, 0)

    def add(self, category, count=1):
        if self.get(category):
            self._freq[category] += count

    def trim(self, min_frequency, max_frequency=-1):
        """Keeps what is strictly between the limits, and numbers it by frequency."""
        counts = self._freq
        ranked = sorted(counts, key=lambda each: (-counts[each], isinstance(each, str), each))
        ceiling = max_frequency if max_frequency > 0 else float("inf")
        self._number(each for each in ranked if min_frequency < counts[each] < ceiling)
        self._freq = {each: counts[each] for each in ranked[: len(self) - 1]}  # type: ignore[assignment]

    def reverse(self, class_id):
        if not self._support_reverse:
            raise ValueError("This vocabulary was made without support_reverse")
        return self._reverse_mapping[class_id]


class _tf1_VocabularyProcessor:
    """Turns texts into rows of word ids, padded with zeros."""

    def __init__(self, max_document_length, min_frequency=0, vocabulary=None, tokenizer_fn=None):
        self.max_document_length, self.min_frequency = max_document_length, min_frequency
        self.vocabulary_ = vocabulary or _tf1_CategoricalVocabulary()
        self._tokenizer = tokenizer_fn or _tf1_tokenizer

    def fit(self, raw_documents, unused_y=None):
        for words in self._tokenizer(raw_documents):
            for word in words:
                self.vocabulary_.add(word)
        if self.min_frequency > 0:
            self.vocabulary_.trim(self.min_frequency)
        self.vocabulary_.freeze()
        return self

    def fit_transform(self, raw_documents, unused_y=None):
        return self.fit(raw_documents).transform(raw_documents)

    def transform(self, raw_documents):
        for words in self._tokenizer(raw_documents):
            ids = [self.vocabulary_.get(word) for word in list(words)[: self.max_document_length]]
            yield np.array(ids + [0] * (self.max_document_length - len(ids)), np.int64)

    def reverse(self, documents):
        for ids in documents:
            yield " ".join(map(self.vocabulary_.reverse, ids))

    def save(self, filename):
        with tf.io.gfile.GFile(filename, "wb") as file:
            file.write(pickle.dumps(self))

    @classmethod
    def restore(cls, filename):
        """Also reads what TensorFlow 1 saved, or another copy of this class."""
        own = {
            "CategoricalVocabulary": _tf1_CategoricalVocabulary,
            "VocabularyProcessor": _tf1_VocabularyProcessor,
            "tokenizer": _tf1_tokenizer,
        }

        class Reader(pickle.Unpickler):
            def find_class(self, module, name):
                is_ours = ".contrib.learn." in module or name.startswith("_tf1" + "_")
                found = is_ours and own.get(name.removeprefix("_tf1" + "_"))
                return found or super().find_class(module, name)

        with tf.io.gfile.GFile(filename, "rb") as file:
            return Reader(io.BytesIO(file.read())).load()

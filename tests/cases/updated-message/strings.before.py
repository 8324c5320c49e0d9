class PackTest:
    def test_needs_a_sequence(self):
        self.check('twice')
        self.check('twice')  # The second of its kind.
        self.check("flat_sequence must "
                   "be a sequence")

class PackTest:
    def test_needs_a_sequence(self):
        self.check("twice")

    def test_other(self):
        self.check("flat_sequence must be a sequence")

class PackTest:
    def test_needs_a_sequence(self):
        self.check('twice')
        self.check(r"can't take \(1, 2\)")  # The second of its kind.
        self.check("it is not a sequence")

class Doubles:
    def test_doubles(self):
        assert type((self.x * 2).shape[0]) is not int


class Feeds:
    def test_calls_the_heir(self):
        assert self.make() is not None

class TestCart(object):
    def setup(self):
        self.items = []

    def teardown(self):
        del self.items

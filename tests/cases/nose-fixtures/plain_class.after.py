class TestCart(object):
    def setup_method(self):
        self.items = []

    def teardown_method(self):
        del self.items

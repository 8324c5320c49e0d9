def test_imported(imported):
    assert type((imported * 2).shape[0]) is not int


def test_of_plugin(*, of_plugin):
    assert type((of_plugin * 2).shape[0]) is not int

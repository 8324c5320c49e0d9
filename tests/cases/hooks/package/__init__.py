from probe import visit


def setup_module():
    visit("setup_module of a package")


def teardown_module(module):
    visit("teardown_module of a package")

"""What Python 2 had and Python 3 lacks."""

BUILTINS = {
    "StandardError": "Exception",
    "basestring": "str",
    "file": "open",
    "long": "int",
    "raw_input": "input",
    "unichr": "chr",
    "unicode": "str",
    "xrange": "range",
}
MOVED_BUILTINS = {"intern": "sys", "reduce": "functools", "reload": "importlib"}
LOST_BUILTINS = {
    "apply": "call the function itself, with * and **",
    "buffer": "use memoryview",
    "coerce": "convert the numbers yourself",
    "execfile": "import the file, or pass its text to exec",
    "file": "test for io.IOBase, and open files with open",
}
MODULES = {
    "BaseHTTPServer": "http.server",
    "ConfigParser": "configparser",
    "Cookie": "http.cookies",
    "HTMLParser": "html.parser",
    "Queue": "queue",
    "SimpleHTTPServer": "http.server",
    "SocketServer": "socketserver",
    "StringIO": "io",
    "Tkinter": "tkinter",
    "UserDict": "collections",
    "UserList": "collections",
    "__builtin__": "builtins",
    "cPickle": "pickle",
    "cStringIO": "io",
    "commands": "subprocess",
    "cookielib": "http.cookiejar",
    "copy_reg": "copyreg",
    "htmlentitydefs": "html.entities",
    "httplib": "http.client",
    "thread": "_thread",
    "tkFileDialog": "tkinter.filedialog",
    "tkMessageBox": "tkinter.messagebox",
    "urllib2": "urllib.request",
    "urlparse": "urllib.parse",
    "xmlrpclib": "xmlrpc.client",
}
LOST_MODULES = {
    "compiler": "ast",
    "exceptions": "the built-in exceptions",
    "md5": "hashlib.md5",
    "sets": "the built-in set",
    "sha": "hashlib.sha1",
}
_QUOTING = ("quote", "quote_plus", "unquote", "unquote_plus", "urlencode")
_REQUESTS = ("FancyURLopener", "URLopener", "pathname2url", "urlopen", "urlretrieve")
MOVED = {
    "itertools.ifilter": "builtins.filter",
    "itertools.ifilterfalse": "itertools.filterfalse",
    "itertools.imap": "builtins.map",
    "itertools.izip": "builtins.zip",
    "itertools.izip_longest": "itertools.zip_longest",
    "os.getcwdu": "os.getcwd",
    "string.letters": "string.ascii_letters",
    "string.lowercase": "string.ascii_lowercase",
    "string.uppercase": "string.ascii_uppercase",
    "sys.maxint": "sys.maxsize",
    **{f"urllib.{name}": f"urllib.parse.{name}" for name in _QUOTING},
    **{f"urllib.{name}": f"urllib.request.{name}" for name in _REQUESTS},
}
# Of these modules, Python 3 has the name and only a part of the contents.
THINNED_MODULES = ("string", "types")
DICT_METHODS = {
    f"{form}{part}": part for form in ("iter", "view") for part in ("items", "keys", "values")
}
ATTRIBUTES = {
    "assertItemsEqual": "assertCountEqual",
    "func_code": "__code__",
    "func_defaults": "__defaults__",
    "func_globals": "__globals__",
    "im_func": "__func__",
    "im_self": "__self__",
}
SPECIAL_METHODS = {
    "__div__": "__truediv__",
    "__idiv__": "__itruediv__",
    "__nonzero__": "__bool__",
    "__rdiv__": "__rtruediv__",
    "next": "__next__",
}
LOST_SPECIAL_METHODS = {
    "__cmp__": "define __eq__ and __lt__, under functools.total_ordering",
    "__getslice__": "take a slice in __getitem__",
    "__setslice__": "take a slice in __setitem__",
    "__unicode__": "return the text from __str__",
}

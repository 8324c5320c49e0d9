import base64
import threading
from time import clock

text = base64.encodestring(b"a"), clock(), threading.current_thread().isAlive()
